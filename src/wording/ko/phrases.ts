import { lastKey, parentPointer } from "../../json/pointer.js";
import type { Finding } from "../../run/types.js";

export function tools(amount: number): string {
  return `도구 ${amount}개`;
}

/** Ends in a vowel either way, so that the particle after it never varies. */
export function field({ path = "", key }: Finding): string {
  const name = path.slice(1);
  if (key === undefined) return name ? `${name} 필드` : "인자";
  if (parentPointer(key) !== path) return `잘못 적은(${lastKey(key)}) ${name} 필드`;
  return name ? `${name} 안의 모르는 키` : "모르는 키";
}

const PLACES: Record<string, string> = {
  "file name": "파일 이름",
  "socket data": "소켓 데이터",
  method: "요청 메서드",
  host: "요청 주소",
  path: "요청 경로",
  query: "요청 쿼리",
  header: "요청 헤더",
  body: "요청 본문",
  form: "요청 폼",
  command: "실행 명령",
  stdin: "표준 입력",
  file: "파일 내용",
  socket: "소켓",
  reply: "응답",
};
const KIND_OF_PLACE = new RegExp(`^(?:${Object.keys(PLACES).join("|")})\\b`);

/** A run names a place in English, as in "query limit". The name after its kind is the server's own. */
export function placeName(place = ""): string {
  return place.replace(KIND_OF_PLACE, (kind) => PLACES[kind] ?? kind);
}
