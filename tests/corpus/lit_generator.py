"""Makes lit tests whose outcome rests on reading and verifying a module.

Each combines a module, a way to hand it over, tools with their flags, a wrapper such as `not`, and
checks. Most choices fit the module and some do not, so that about half of the tests pass.
"""

import random
from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    VALID = "valid"
    UNPARSABLE = "unparsable"
    INVALID = "invalid"
    BROKEN_DEBUG_INFO = "broken debug info"
    UP_TO_FLAGS = "valid or invalid, as the flags have it"


@dataclass
class Module:
    kind: Kind
    text: str
    said: tuple[str, ...] = ()  # the first lines of what LLVM says of it
    flags: tuple[str, ...] = ()  # that may change its verdict


@dataclass
class Tool:
    command: str
    last_words: str = ""  # that it adds to the verifier's
    verifies: bool = True
    aborts: bool = False  # rather than exit, when it finds a module invalid
    does_more: bool = False  # than read and write, which might fail or print for its own reasons


def function(body: str, name: str = "f") -> str:
    return f"define i32 @{name}(i32 %x, ptr %p) {{\n{body}\n  ret i32 0\n}}\n"


VERSION = '!llvm.module.flags = !{!9}\n!9 = !{i32 2, !"Debug Info Version", i32 3}\n'
SELF_USE = "Only PHI nodes may reference their own value!"
DOMINANCE = "Instruction does not dominate all uses!"
SCOPES = "!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}\n"
SCOPE_CALL = "  call void @llvm.experimental.noalias.scope.decl(metadata !2)"
TRIPLES = ("x86_64", "i386", "msp430", "avr", "x86_64-linux-gnux32", "aarch64", "riscv32")

# A parse error is always on the module's second line.
MODULES = [
    Module(Kind.VALID, function("  %a = add i32 %x, 1")),
    Module(Kind.VALID, function("  store i32 %x, ptr %p") + "@g = global i32 0\n"),
    Module(
        Kind.UNPARSABLE,
        function("\tfrobnicate i32 0 ; why"),
        ("error: expected instruction opcode", "frobnicate i32 0 ; why", "^"),
    ),
    Module(
        Kind.UNPARSABLE,
        function("  %a = add i32 %none, 1"),
        ("error: use of undefined value '%none'", "%a = add i32 %none, 1", "^"),
    ),
    Module(Kind.INVALID, function("  %a = add i32 %a, 1"), (SELF_USE, "%a = add i32 %a, 1")),
    Module(
        Kind.INVALID,
        function("  %a = add i32 %b, 1\n  %b = add i32 1, 1"),
        (DOMINANCE, "%b = add i32 1, 1", "%a = add i32 %b, 1"),
    ),
    Module(
        Kind.INVALID,
        function("  %a = add i32 %a, 1") + function("  %b = add i32 %b, 1", "h"),
        (SELF_USE, "%a = add i32 %a, 1", SELF_USE, "%b = add i32 %b, 1"),
    ),
    Module(
        Kind.INVALID,
        function("") + "@g = common global i32 1\n",
        ("'common' global must have a zero initializer!", "ptr @g"),
    ),
    Module(
        Kind.INVALID,
        function("  %a = load atomic i24, ptr %p seq_cst, align 4"),
        ("atomic memory access' operand must have a power-of-two size", "i24 %a = load atomic"),
    ),
    Module(
        Kind.INVALID,
        function("  %a = load i32, ptr %p, !range !0") + "!0 = !{i32 1}\n",
        ("Unfinished range!", "!0 = !{i32 1}"),
    ),
    Module(
        Kind.BROKEN_DEBUG_INFO,
        function("") + "!llvm.dbg.cu = !{!0}\n!0 = !{}\n",
        ("invalid compile unit", "!llvm.dbg.cu = !{!0}"),
    ),
    Module(
        Kind.UP_TO_FLAGS,
        function(f"{SCOPE_CALL}\n{SCOPE_CALL}") + SCOPES,
        ("llvm.experimental.noalias.scope.decl dominates another one with the same scope",),
        ("-verify-noalias-scope-decl-dom", "-verify-noalias-scope-decl-dom=false"),
    ),
    Module(
        Kind.UP_TO_FLAGS,
        function("  %a = call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 1)"),
        ("llvm.ptrmask intrinsic second argument bitwidth must match",),
        (*(f"-mtriple={triple}" for triple in TRIPLES), "-data-layout=p:32:32", "-march=x86"),
    ),
    Module(
        Kind.UP_TO_FLAGS,
        "$v = comdat any\n@v = private global i32 0, comdat($v)\n" + function(""),
        ("comdat global value has private linkage", "ptr @v"),
        ("-mtriple=x86_64-windows-msvc", "-mtriple=x86_64-linux", "-march=x86-64"),
    ),
    Module(
        Kind.UP_TO_FLAGS,
        'target triple = "x86_64-windows-msvc"\n$v = comdat any\n'
        "@v = private global i32 0, comdat($v)\n" + function(""),
        ("comdat global value has private linkage", "ptr @v"),
        ("-mtriple=x86_64-linux", "-march=x86-64"),
    ),
]

AS_WORDS = "assembly parsed, but does not verify as correct!"
OPT_WORDS = "error: input module is broken!"
ABORT_WORDS = "LLVM ERROR: Broken module found, compilation aborted!"
TOOLS = [
    *[Tool("llvm-as", AS_WORDS)] * 4,
    *[Tool("opt -S", OPT_WORDS), Tool("opt -passes=verify", OPT_WORDS)] * 2,
    Tool("opt -passes=instsimplify", OPT_WORDS, does_more=True),
    *[Tool("llc", "input module cannot be verified", does_more=True)] * 2,
    Tool("llvm-link", "linked module is broken!"),
    Tool("llvm-as -disable-verify", verifies=False),
    Tool("opt -S -disable-verify", verifies=False),
    Tool("opt -S -disable-verify -verify-each -passes=no-op-module", verifies=False),
    Tool("opt -S -disable-verify -passes=verify", ABORT_WORDS, aborts=True),
    Tool("opt -S -disable-verify -p 'no-op-module,verify'", ABORT_WORDS, aborts=True),
    Tool("opt -S -disable-verify -passes='function(verify)'", "Broken function", aborts=True),
    Tool("llvm-extract -S -func=f", verifies=False, does_more=True),
]
TOOLS_OF_FLAG = {"-mtriple": ("opt", "llc"), "-march": ("llc",), "-data-layout": ("opt", "llvm-as")}

HEADERS = [
    "UNSUPPORTED: true",
    "UNSUPPORTED: no-such-feature",
    "UNSUPPORTED: no-such-feature || !false",
    "REQUIRES: false",
    "REQUIRES: true",
]


class TestMaker:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.module = chance.choice(MODULES)
        self.has_version = self.module.kind is Kind.BROKEN_DEBUG_INFO or self.happens(0.25)
        self.runs: list[str] = []
        self.checks: list[str] = []
        self.part = ""
        self.margin = ""  # before each line of the module, which `sed` takes away

    def happens(self, probability: float) -> bool:
        return self.chance.random() < probability

    def make(self) -> str:
        source = self.hand_over()
        for prefix in ("CHECK", "SECOND")[: 1 + self.happens(0.2)]:
            self.add_run(source, prefix)
        header = [self.chance.choice(HEADERS)] if self.happens(0.04) else []
        lines = [*header, *(f"RUN: {run}" for run in self.runs), *self.checks]
        # DISTANCE is that from a check to the module's second line.
        head = "".join(
            "; " + line.replace("DISTANCE", str(len(lines) - number + 1 + bool(self.part))) + "\n"
            for number, line in enumerate(lines)
        )
        body = self.module.text + (VERSION if self.has_version else "")
        return head + self.part + "".join(self.margin + line for line in body.splitlines(True))

    def hand_over(self) -> str:
        """A command in which TOOL is given the module."""
        way = self.chance.randrange(16)
        if way == 0:
            self.margin = ";ON "
            return "sed 's/^;ON //' %s | TOOL -"
        if way == 1:
            self.margin = "junk "
            self.runs.append("sed -E -e 's/^(junk) //' %s > %t.ll")
            return "TOOL %t.ll"
        if way == 2:
            self.part = ";--- part.ll\n"
            self.runs.append(f"split-file {self.chance.choice(['', '--leading-lines '])}%s %t.d")
            return "TOOL %t.d/part.ll"
        if way == 3:
            return self.chance.choice(["cat %s | TOOL -", "grep -v 'RUN[:]' %s | TOOL -"])
        if way == 4 and self.module.kind is Kind.INVALID:
            return "llvm-as -disable-verify < %s | TOOL -"
        return self.chance.choice(["TOOL %s", "TOOL %s", "TOOL - < %s"])

    def add_run(self, source: str, prefix: str) -> None:
        kind = self.module.kind
        is_bitcode = source.startswith("llvm-as")
        tool = self.chance.choice(
            [tool for tool in TOOLS if not is_bitcode or tool.command.startswith(("opt", "llc"))]
        )
        aborts = self.has_version and tool.command != "llvm-as -disable-verify"
        rejects = kind is Kind.UNPARSABLE or (kind is Kind.INVALID and (tool.verifies or aborts))
        command = f"{tool.command} {self.choose_flag(tool)}-o /dev/null"
        if tool.does_more and not rejects:
            self.runs.append(source.replace("TOOL", command))
            return
        rejects |= kind is Kind.UP_TO_FLAGS and self.happens(0.5)
        crashes = rejects and kind is not Kind.UNPARSABLE and (aborts or tool.aborts)
        wrapper = "not --crash " if crashes else "not " if rejects else ""
        if self.happens(0.2):
            wrapper = self.chance.choice(["", "not ", "not --crash ", "not not ", "! "])
        if self.happens(0.08):
            wrapper = self.chance.choice(["env A=1 ", "env -u A ", "env -u A B=2 "]) + wrapper
        command = source.replace("TOOL", wrapper + command)
        said = list(self.module.said)
        if kind is Kind.BROKEN_DEBUG_INFO:
            last_words = "warning: ignoring invalid debug info"
        else:
            last_words = "LLVM ERROR: Broken" if crashes else tool.last_words
        if kind is not Kind.UNPARSABLE and last_words and self.happens(0.5):
            said.insert(0 if last_words == AS_WORDS else len(said), last_words)
        self.runs.extend(self.check(command, said or [SELF_USE], prefix))
        if self.happens(0.08):
            self.runs[-1] += self.chance.choice([" || true", " ; true", " && true", " || false"])

    def choose_flag(self, tool: Tool) -> str:
        name = tool.command.split()[0]
        fitting = [
            flag for flag in self.module.flags if name in TOOLS_OF_FLAG.get(flag.split("=")[0], name)
        ]
        return self.chance.choice(fitting) + " " if fitting and self.happens(0.85) else ""

    def check(self, command: str, said: list[str], prefix: str) -> list[str]:
        """The RUN lines that run the command and look at its messages."""
        word = self.chance.choice([*said[0].split()[-2:], "unheard-of"]).strip("'!%")
        count = self.chance.choice([0, 1, 2, 3, len(said), len(said) + 1])
        way = self.chance.randrange(20)
        if way < 3:
            return [command]
        if way < 8:
            checkers = [f"count {count}", f"grep '{word}'", f"not grep '{word}'"]
            checkers += [f"grep -q '{word}'", f"grep -i '{word.upper()}' | count 1"]
            return [f"{command} 2>&1 | {self.chance.choice(checkers)}"]
        checker = self.file_check(said, prefix)
        if way == 8:
            return [f"{command} 2> %t.err", f"{checker} --input-file=%t.err"]
        if way == 9:
            return [f"{command} > %t.out 2>&1", f"{checker} < %t.out"]
        if way == 10:
            step = self.chance.choice(["head -n 2", "sed 1d", "grep -v '^ '", "tee %t.copy"])
            return [f"{command} 2>&1 | {step} | {checker}"]
        if way == 11 and command.startswith("not "):
            return [f"{command} | {checker}"]
        return [f"{command} 2>&1 | {'not ' * self.happens(0.04)}{checker}"]

    def file_check(self, said: list[str], prefix: str) -> str:
        options = [] if prefix == "CHECK" else [f"--check-prefix={prefix}"]
        patterns = said[: self.chance.randint(1, len(said))]
        if self.happens(0.12):
            self.chance.shuffle(patterns)
        if self.happens(0.12):
            patterns[self.chance.randrange(len(patterns))] = "words that LLVM never says"
        for number, pattern in enumerate(patterns):
            suffixes = ["", "", "", "", "-DAG", "-LABEL"]
            suffixes += ["-NEXT"] * 5 * (number > 0)
            if self.happens(0.12):
                suffixes = ["-SAME", "-NEXT", "-NOT", "-COUNT-2", "-COUNT-1", "{LITERAL}"]
            pattern = self.disguise(pattern, f"V{number}", options)
            self.checks.append(f"{prefix}{self.chance.choice(suffixes)}: {pattern}")
        if self.happens(0.15):
            last = ["-NOT: error", "-NOT: {{.}}", "-NOT: unheard-of", "-EMPTY:", "-NOT: warning"]
            self.checks.append(prefix + self.chance.choice(last))
        if self.happens(0.08):
            self.checks.append(f"{self.chance.choice(['COM', 'NOTE'])}: {prefix}: unheard-of")
            options += ["--comment-prefixes=NOTE,RUN"] * self.happens(0.5)
        if self.happens(0.25):
            others = ["--match-full-lines", "--strict-whitespace", "--ignore-case", "--allow-empty"]
            others += ["--implicit-check-not=error", "--implicit-check-not '{{%[a-z]}}'", "-v"]
            others += ["--check-prefix UNUSED", "--check-prefix=UNUSED --allow-unused-prefixes"]
            options.append(self.chance.choice(others))
        return " ".join(["FileCheck %s", *options])

    def disguise(self, pattern: str, variable: str, options: list[str]) -> str:
        """Spells a pattern with one of FileCheck's means, which may keep it from matching."""
        if pattern.startswith("error: ") and self.happens(0.5):
            line = self.chance.choice(["[[@LINE+DISTANCE]]", "[[#@LINE+DISTANCE]]", "2", "[[#]]"])
            return f"{self.chance.choice(['', '.ll', '<stdin>'])}:{line}:{{{{[0-9]+}}}}: {pattern}"
        first, _, rest = pattern.partition(" ")
        way = self.chance.randrange(14)
        if way == 0 and first.isalpha():
            options.append(f"-D{variable}={self.chance.choice([first, first, 'other'])}")
            return f"[[{variable}]] {rest}"
        spellings = {
            1: f"{{{{.*}}}} {rest}",
            2: f"[[{variable}:[^ ]+]] {rest}",
            3: f"{first}   {rest}",
            4: f"{{{{^}}}}{pattern}{{{{$}}}}",
            5: pattern.swapcase(),
        }
        return spellings.get(way, pattern) if rest else pattern


def make_test(seed: int, number: int) -> str:
    """The text of one test, which depends on these two alone."""
    return TestMaker(random.Random(f"{seed}/{number}")).make()
