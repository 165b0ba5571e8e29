// A certificate authority for one run. Its key stays in argproof's memory, and only the sandbox is told to trust it.
import {
  createHash,
  generateKeyPairSync,
  type KeyObject,
  randomBytes,
  sign,
  X509Certificate,
} from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import { AsnConvert, OctetString } from "@peculiar/asn1-schema";
import * as x509 from "@peculiar/asn1-x509";

const ECDSA_WITH_SHA256 = new x509.AlgorithmIdentifier({ algorithm: "1.2.840.10045.4.3.2" });
const COMMON_NAME = "2.5.4.3";
const AUTHORITY_NAME = "argproof stand-in authority";
const DAY_MS = 86_400_000;

const newKeys = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
const derOf = (publicKey: KeyObject) => publicKey.export({ type: "spki", format: "der" });

export class Authority {
  /** In PEM. */
  readonly certificate: string;
  readonly #keys = newKeys();
  readonly #keyId = new x509.KeyIdentifier(createHash("sha1").update(derOf(this.#keys.publicKey)).digest());
  readonly #serverKeys = newKeys();
  readonly #contexts = new Map<string, SecureContext>();

  constructor() {
    this.certificate = this.#issue(AUTHORITY_NAME, this.#keys.publicKey, [
      extension(x509.id_ce_basicConstraints, new x509.BasicConstraints({ cA: true }), { critical: true }),
      extension(x509.id_ce_keyUsage, new x509.KeyUsage(x509.KeyUsageFlags.keyCertSign), { critical: true }),
      extension(x509.id_ce_subjectKeyIdentifier, this.#keyId),
    ]);
  }

  /** What a TLS server needs in order to pass for `host`, a name or an IP address. */
  contextFor(host: string): SecureContext {
    let context = this.#contexts.get(host);
    if (context === undefined) {
      const name = new x509.GeneralName(isIP(host) ? { iPAddress: host } : { dNSName: host });
      const cert = this.#issue("argproof stand-in", this.#serverKeys.publicKey, [
        extension(x509.id_ce_subjectAltName, new x509.SubjectAlternativeName([name])),
        extension(x509.id_ce_extKeyUsage, new x509.ExtendedKeyUsage([x509.id_kp_serverAuth])),
        // Python 3.13 and later refuse a certificate without this.
        extension(
          x509.id_ce_authorityKeyIdentifier,
          new x509.AuthorityKeyIdentifier({ keyIdentifier: this.#keyId }),
        ),
      ]);
      const key = this.#serverKeys.privateKey.export({ type: "pkcs8", format: "pem" });
      context = createSecureContext({ cert, key });
      this.#contexts.set(host, context);
    }
    return context;
  }

  #issue(subject: string, publicKey: KeyObject, extensions: x509.Extension[]): string {
    const tbsCertificate = new x509.TBSCertificate({
      version: x509.Version.v3,
      // The first byte keeps the number positive.
      serialNumber: Uint8Array.of(1, ...randomBytes(15)).buffer,
      signature: ECDSA_WITH_SHA256,
      issuer: nameOf(AUTHORITY_NAME),
      subject: nameOf(subject),
      validity: new x509.Validity({
        notBefore: new Date(Date.now() - DAY_MS),
        notAfter: new Date(Date.now() + DAY_MS),
      }),
      subjectPublicKeyInfo: AsnConvert.parse(derOf(publicKey), x509.SubjectPublicKeyInfo),
      extensions: new x509.Extensions(extensions),
    });
    const signature = sign(
      "sha256",
      Buffer.from(AsnConvert.serialize(tbsCertificate)),
      this.#keys.privateKey,
    );
    const certificate = new x509.Certificate({
      tbsCertificate,
      signatureAlgorithm: ECDSA_WITH_SHA256,
      signatureValue: Uint8Array.from(signature).buffer,
    });
    return new X509Certificate(Buffer.from(AsnConvert.serialize(certificate))).toString();
  }
}

function extension(extnID: string, value: object, { critical = false } = {}): x509.Extension {
  return new x509.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) });
}

function nameOf(utf8String: string): x509.Name {
  const value = new x509.AttributeValue({ utf8String });
  const commonName = new x509.AttributeTypeAndValue({ type: COMMON_NAME, value });
  return new x509.Name([new x509.RelativeDistinguishedName([commonName])]);
}
