// Splits one line into coloured tokens. It only colours: where the names are is the server's to say.

/** @typedef {{begin: number, end: number, kind: string, column?: number}} Token */

/** Past this, a line is plain text. */
const LONGEST_COLOURED = 4000;

/**
 * @param {Record<string, RegExp>} patterns by kind; the first that matches wins
 * @returns {(text: string, from: number) => Token[]}
 */
function lexer(patterns) {
  const kinds = Object.keys(patterns);
  const any = new RegExp(Object.values(patterns).map(({ source }) => `(${source})`).join("|"), "g");
  return (text, from) => {
    any.lastIndex = from;
    return Array.from(text.matchAll(any), (match) => ({
      begin: match.index,
      end: match.index + match[0].length,
      kind: kinds[match.indexOf(match[0], 1) - 1],
    }));
  };
}

const ir = lexer({
  comment: /;.*|\/\*.*?(?:\*\/|$)/,
  label: /^\s*(?:[-\w$.]+|"[^"]*"):(?=\s*(?:;|$))/,
  string: /[c!]?"[^"]*"?/,
  local: /%(?:[-\w$.]+|"[^"]*")/,
  global: /[@$](?:[-\w$.]+|"[^"]*")/,
  metadata: /[!#^]\d+|^![-\w$.]+/,
  attachment: /![-\w$.]+|\w+:/,
  opcode: /\b(?:define|declare|call)\b|#dbg_\w+|\b(?=[a-z])(?<=^\s+|%(?:[-\w$.]+|"[^"]*")\s*=\s*)\w+/,
  type: /\b(?:i\d+|ptr|void|half|bfloat|float|double|\w*fp(?:80|128)|label|token|metadata|vscale)\b/,
  number: /-?\b\d[\w.+]*|\b(?:true|false|null|none|undef|poison|zeroinitializer)\b/,
  word: /\w+/,
});

const machine = lexer({
  comment: /;.*|\/\*.*?(?:\*\/|$)/,
  label: /\bbb\.\d+[-\w$.]*/,
  string: /"[^"]*"?/,
  local: /%\d+|%[-\w$.]+(?:"[^"]*")?/,
  global: /[@$](?:[-\w$.]+|"[^"]*")/,
  metadata: /![-\w$.]+/,
  opcode: /\b(?=[a-zA-Z])(?<=^(?:\d+B)?\s+(?:[^=]{1,200}= )?(?:[-a-z]+ ){0,8})[a-z\d]*[A-Z]\w*/,
  type: /\b(?:[spif]\d+|vscale)\b|(?<=\w:)[a-z]\w*/,
  number: /-?\b\d[\w.+]*/,
  word: /\w+/,
});

/** A block's label, or an indented line whose opcode has a capital letter, as none of IR has. */
const MACHINE_LINE = /^(?:\d+B)?\s*bb\.\d|^(?:\d+B)?\s+(?:[^=;]{1,200}= )?(?:(?:frame-\w+|n[a-z]+|exact|disjoint|contract|reassoc|arcp|afn|samesign) )*[a-z\d]*[A-Z]\w*(?:\s|$)/;

const c = lexer({
  comment: /\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\s|\/|$).*/,
  string: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'/,
  opcode: /^\s*#\s*\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|goto)\b/,
  type: /\b(?:auto|bool|char|class|const|double|enum|extern|float|int|long|short|signed|static|struct|typedef|union|unsigned|void)\b/,
  number: /\b\d[\w.]*|\b(?:true|false|nullptr)\b/,
  word: /\w+/,
});

const other = lexer({ comment: /^\s*(?:#|;|\/\/).*/ });

const DIRECTIVE = /^(?:[\s;#*]|\/)*([A-Z][\w-]*(?:\{LITERAL\})?:)/d;

// A variable is defined as [[X:…]] or [[#%x,X:…]], and used as [[X]] or [[#X+1]].
const inCheck = lexer({ variable: /(?<=\[\[(?:#(?:%[^,]*,)?\s*)?)\$?[A-Za-z_]\w*/ });

/**
 * A comment that speaks to lit or FileCheck stands out from prose.
 * @param {string} text
 * @param {Token} comment
 * @returns {Token[]}
 */
function splitComment(text, comment) {
  const place = DIRECTIVE.exec(text.slice(comment.begin, comment.end))?.indices?.[1];
  if (!place) return [comment];
  let begin = comment.begin + place[1];
  const tokens = [
    { ...comment, end: comment.begin + place[0] },
    { begin: comment.begin + place[0], end: begin, kind: "directive" },
  ];
  for (const variable of inCheck(text.slice(0, comment.end), begin)) {
    tokens.push({ begin, end: variable.begin, kind: "check" }, variable);
    begin = variable.end;
  }
  return [...tokens, { begin, end: comment.end, kind: "check" }];
}

/**
 * @param {string} line
 * @param {string} language as the server names it
 * @returns {Token[]} in order; what lies between them is plain
 */
export function tokensOf(line, language) {
  const text = line.slice(0, LONGEST_COLOURED);
  const isMachine = (language === "mir" || language === "ll") && MACHINE_LINE.test(text);
  const lex = isMachine ? machine : language === "c" ? c : language === "text" ? other : ir;
  const tokens = (language === "mir" && /^\s*#\s/.test(text) ? other : lex)(text, 0);
  return tokens.flatMap((token) => {
    if (token.kind === "comment") return splitComment(text, token);
    if (token.kind === "label" && !isMachine) return { ...token, begin: text.search(/\S/) };
    return token.kind === "word" ? [] : token;
  });
}

/**
 * Cuts the names out of the tokens that they lie in. Each keeps its token's colour.
 * @param {Token[]} tokens
 * @param {Name[]} names in order
 * @returns {Token[]}
 */
export function withNames(tokens, names) {
  /** @type {Token[]} */
  const result = [];
  let next = 0;
  let done = 0;
  /**
   * @param {number} limit
   * @returns {string} the kind of the token that lies at `limit`
   */
  const copyUpTo = (limit) => {
    for (; next < tokens.length && tokens[next].begin <= limit; next++) {
      const piece = { ...tokens[next], begin: Math.max(tokens[next].begin, done), end: Math.min(tokens[next].end, limit) };
      if (piece.begin < piece.end) result.push(piece);
      if (tokens[next].end > limit) return tokens[next].kind;
    }
    return "";
  };
  for (const name of names.filter(({ end }) => end <= LONGEST_COLOURED)) {
    const colour = copyUpTo(name.begin);
    result.push({ ...name, kind: `name ${colour}` });
    done = name.end;
  }
  copyUpTo(Infinity);
  return result;
}

/**
 * For a list of hits, which names no language. Whatever has no suffix of text may be bitcode.
 * @param {string} path
 */
export function guessLanguage(path) {
  if (/\.(?:c|cc|cl|cpp|cu|h|hpp|m|mm)$/.test(path)) return "c";
  if (path.endsWith(".mir")) return "mir";
  return /\.(?:ll|bc|a|o|rlib|log)$/.test(path) ? "ll" : "text";
}
