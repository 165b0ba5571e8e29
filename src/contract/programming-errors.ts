// An SDK turns whatever a handler throws into an error reply, mostly without its class. So it is known by its words.

const SIGNS = [
  /\b(Type|Reference|Syntax|Range|Attribute|Name|Key|Index|ZeroDivision|UnboundLocal)Error\b/,
  // JavaScript
  /Cannot (read|set) propert|Cannot destructure|Cannot convert undefined or null|Cannot use 'in' operator/,
  /^\S+ is not (a function|a constructor|iterable|defined)\b|\) is not a function|is not an object \(evaluating/,
  /Cannot access '\w+' before initialization|Assignment to constant|Maximum call stack|is not valid JSON|Unexpected end of JSON/,
  // Python. A KeyError's whole message is the key in quotes.
  /'\w+' object (has no attribute|is not (callable|subscriptable|iterable))|name '\w+' is not defined/,
  /unsupported operand type|not supported between instances|index out of range|division by zero|local variable '\w+'/,
  /\(\) (missing \d+ required|takes \d+ positional|got an unexpected keyword)|^Error \w+ tool \S+: '[^']*'$/,
  // Go, Java and .NET
  /nil pointer dereference|\bpanic\b|Null(Pointer|Reference)Exception/,
];

export function isProgrammingError(message: string): boolean {
  return SIGNS.some((sign) => sign.test(message));
}
