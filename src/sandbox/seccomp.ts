// Blocks what namespaces don't: for example, a read-only mount still lets a Unix socket connect.

interface Syscalls {
  /** The kernel's AUDIT_ARCH value. */
  architecture: number;
  socket: number;
  socketpair: number;
  /** add_key, request_key and keyctl: a key would outlive the sandbox. */
  keyring: number[];
}

const SYSCALLS: Partial<Record<NodeJS.Architecture, Syscalls>> = {
  x64: { architecture: 0xc000003e, socket: 41, socketpair: 53, keyring: [248, 249, 250] },
  arm64: { architecture: 0xc00000b7, socket: 198, socketpair: 199, keyring: [217, 218, 219] },
};

/** io_uring can open a socket without the system call. */
const IO_URING_SETUP = 425;
const FIRST_X32_SYSCALL = 0x40000000;
/** IPv4, IPv6 and netlink, which the network namespace contains. */
const CONTAINED_FAMILIES = [2, 10, 16];
/** Stream and packet pairs. A datagram pair can be pointed at any other socket. */
const CONNECTED_TYPES = [1, 5];

const FIELD = { syscall: 0, architecture: 4, firstArgument: 16, secondArgument: 24 };

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const REFUSE: Instruction = [0x06, 0, 0, 0x00050001];
const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const keepBits = (mask: number): Instruction => [0x54, 0, 0, mask];
const ifEqual = (value: number, then: Instruction[]): Instruction[] => [
  [0x15, 0, then.length, value],
  ...then,
];
const ifBelow = (value: number, then: Instruction[]): Instruction[] => [
  [0x35, then.length, 0, value],
  ...then,
];
const allowOnly = (values: number[]) => [...values.flatMap((value) => ifEqual(value, [ALLOW])), REFUSE];

/** The classic BPF program for bubblewrap's `--seccomp`. Undefined on an architecture with no table here. */
export function seccompFilter(): Buffer | undefined {
  const calls = SYSCALLS[process.arch];
  if (calls === undefined) return undefined;
  const program = [
    load(FIELD.architecture),
    ...ifEqual(calls.architecture, [
      load(FIELD.syscall),
      ...ifEqual(calls.socket, [load(FIELD.firstArgument), ...allowOnly(CONTAINED_FAMILIES)]),
      ...ifEqual(calls.socketpair, [
        load(FIELD.secondArgument),
        keepBits(0xf),
        ...allowOnly(CONNECTED_TYPES),
      ]),
      ...[IO_URING_SETUP, ...calls.keyring].flatMap((call) => ifEqual(call, [REFUSE])),
      ...ifBelow(FIRST_X32_SYSCALL, [ALLOW]),
    ]),
    REFUSE,
  ];
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, skipIfTrue, skipIfFalse, operand], index) => {
    bytes.set([code, 0, skipIfTrue, skipIfFalse], index * 8);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  });
  return bytes;
}
