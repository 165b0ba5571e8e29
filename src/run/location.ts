/** A place in the user's own code. Lines and columns count from 1. */
export interface Location {
  /** From the folder that argproof ran in, with `/` between names. */
  file: string;
  line: number;
  column: number;
  /** The line itself, without its indentation. */
  text?: string;
}
