"""The inputs of growth.py. Each shape writes a folder `t` whose size is in proportion to `n`."""
import io
import os
import subprocess
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Shape:
    name: str
    size: int  # the smaller n
    write: Callable[[int], None]  # into the current folder
    paths: str = "t"  # a glob that gives the PATH arguments
    file: str = ""  # the one file, if that is what grows
    xref: tuple[str, ...] = ()  # each gives the arguments of one run of `xref`
    in_llvm: tuple[str, ...] = ()  # the commands in which LLVM's own cost grows faster than n


SHAPES: list[Shape] = []
Writer = Callable[[int], None]
Text = Callable[[int], str]


def tree(size: int, paths: str = "t") -> Callable[[Writer], None]:
    return lambda write: SHAPES.append(Shape(write.__name__.replace("_", "-"), size, write, paths))


def one_file(size: int, *xref: str, name: str = "a.ll",
             in_llvm: tuple[str, ...] = ()) -> Callable[[Text], None]:
    path = f"t/{name}"
    return lambda text: SHAPES.append(Shape(text.__name__.replace("_", "-"), size,
                                            lambda n: put(path, text(n)), "t", path, xref, in_llvm))


def put(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def each(n: int, template: str, separator: str = "") -> str:
    """The template n times, with `<i>` counting from 0 and `<j>` from 1."""
    return separator.join(template.replace("<i>", str(i)).replace("<j>", str(i + 1)) for i in range(n))


def function(name: str = "f<i>", body: str = "") -> str:
    return f"define i32 @{name}(i32 %x) {{\n  %v0 = add i32 %x, 1\n{body}  ret i32 %v0\n}}\n"


RUN = "; RUN: opt -S -passes=instcombine %s | FileCheck %s\n"
USE_BEFORE_DEFINITION = "  %a = add i32 %b, 1\n  %b = add i32 %x, 1\n"
CHAIN = "  %v<j> = add i32 %v<i>, 1\n"


def put_tests(n: int, path: str, body: str = "") -> None:
    for i in range(n):
        put(path.replace("<i>", str(i)), RUN + "; CHECK: add\n" + function(f"f{i}", body))


@tree(500)
def files(n: int) -> None:
    put_tests(n, "t/<i>.ll")


@tree(1000, paths="t/*.ll")
def file_paths(n: int) -> None:
    put_tests(n, "t/<i>.ll")


@tree(200, paths="t/d*")
def folder_paths(n: int) -> None:
    """In a repository, with an ignored file in each folder, so that git's index is needed."""
    put_tests(n, "t/d<i>/a.ll")
    put("t/.gitignore", "*.o\n")
    subprocess.run("git init -q t && git -C t add .", shell=True, check=True)
    for i in range(n):
        put(f"t/d{i}/a.o", "")


@tree(200)
def linked_folders(n: int) -> None:
    put_tests(n, "t/<i>/a.ll")
    for i in range(n):
        for step in (1, 2, 3):
            os.symlink(f"../{(i + step) % n}", f"t/{i}/link{step}")


@tree(300)
def ignore_rules(n: int) -> None:
    put_tests(n, "t/<i>.ll")
    put("t/.gitignore", each(n, "/old<i>.ll\n"))


@tree(300)
def failing_files(n: int) -> None:
    put_tests(n, "t/<i>.ll", USE_BEFORE_DEFINITION)


@tree(300)
def identical_files(n: int) -> None:
    for i in range(n):
        put(f"t/{i}.ll", RUN + "; CHECK: add\n" + function("f"))


@tree(200)
def tests_of_one_input(n: int) -> None:
    put("t/Inputs/a.ll", each(n, "; P<i>: error\n") + function("f", USE_BEFORE_DEFINITION))
    for i in range(n):
        put(f"t/{i}.test", "RUN: not llvm-as %S/Inputs/a.ll 2>&1 | "
                           f"FileCheck %S/Inputs/a.ll --check-prefix=P{i}\n")


@tree(300)
def archive_members(n: int) -> None:
    os.mkdir("t")
    with tarfile.open("t/a.tar.gz", "w:gz") as archive:
        for i in range(n):
            text = function(f"f{i}", USE_BEFORE_DEFINITION if i % 2 else "").encode()
            member = tarfile.TarInfo(f"{i}.ll")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))


@one_file(2000, "%x", "%x --function f0")
def functions(n: int) -> str:
    return each(n, function())


@one_file(1000, "%x", in_llvm=("scan",))
def failing_functions(n: int) -> str:
    """To print one instruction, LLVM's verifier goes through all the module's functions."""
    return each(n, function(body=USE_BEFORE_DEFINITION))


@one_file(4000, "%v0")
def instructions(n: int) -> str:
    return function("f", each(n, CHAIN))


@one_file(1000, "%x")
def failing_instructions(n: int) -> str:
    return function("f", each(n, "  %a<i> = add i32 %b<i>, 1\n  %b<i> = add i32 %x, 1\n"))


@one_file(3000, "%v0")
def long_line(n: int) -> str:
    return function("f", each(n, CHAIN)).replace("\n", " ") + "\n"


@one_file(500, "%x", in_llvm=("scan",))
def failing_long_line(n: int) -> str:
    return each(n, function(body=USE_BEFORE_DEFINITION)).replace("\n", " ") + "\n"


@one_file(2000, "%b0")
def blocks(n: int) -> str:
    return function("f", each(n, "  br label %b<i>\nb<i>:\n"))


@one_file(1000, "%x")
def failing_phi(n: int) -> str:
    """Its blocks have no labels, so the note on the phi cannot tell them apart."""
    cases = each(n, "i32 <i>, label %<j> ")
    return function("f", f"  switch i32 %x, label %end [ {cases}]\n" + each(n, "  br label %end\n")
                    + f"end:\n  %p = phi i32 {each(n, '[ 0, %<j> ]', ', ')}\n")


@one_file(500, "!3", in_llvm=("scan",))
def failing_debug_info(n: int) -> str:
    return (each(n, "define void @_Z1fILi<i>EEvv() !dbg !1<i>0 {\n"
                    "  %a = add i32 %a, 1, !dbg !1<i>1\n  ret void\n}\n")
            + each(n, '!1<i>0 = distinct !DISubprogram(name: "f", file: !3, unit: !2, '
                      "spFlags: DISPFlagDefinition)\n!1<i>1 = !DILocation(line: <j>, scope: !1<i>0)\n")
            + '!llvm.dbg.cu = !{!2}\n!llvm.module.flags = !{!1}\n!3 = !DIFile(filename: "a", directory: "")\n'
              '!1 = !{i32 2, !"Debug Info Version", i32 3}\n'
              "!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)\n")


@one_file(2000, "%x")
def late_parse_error(n: int) -> str:
    return each(n, function()) + function("g", each(n, CHAIN) + "last:\n")


@one_file(400, "%x", in_llvm=("scan", "match"))
def nested_types(n: int) -> str:
    """For each new struct, LLVM goes through all the types within it."""
    return function("f", f"  %a = alloca {'{ ' * n}i8{' }' * n}\n")


@one_file(4000, "%x")
def operands(n: int) -> str:
    call = f"  call void (...) @g({each(n, 'i32 %x', ', ')})\n"
    return "declare void @g(...)\n" + function("f", call)


@one_file(2000, "!0")
def types_and_metadata(n: int) -> str:
    return each(n, "%t<i> = type { [<i> x i8] }\n@g<i> = external global %t<i>, !a !<i>\n"
                   "!<i> = !{i32 <i>}\n") + function("f")


@one_file(50, "%x")
def unknown_intrinsics(n: int) -> str:
    return (RUN + each(n, "declare i32 @llvm.ctpopp.i<j>(i32)\n")
            + function("f", each(n, "  call i32 @llvm.ctpopp.i<j>(i32 %x)\n")))


@one_file(600, "X", "t/a.ll:2:12")
def check_prefixes(n: int) -> str:
    """Every command shares CHECK, under which many variables are defined, and one is often used."""
    return (RUN + "; CHECK: [[X:.*]]\n"
            + each(n, "; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,P<i>\n")
            + each(n, "; P<i>: [[X:.*]]\n; CHECK: [[X]] [[V<i>:.*]]\n") + function("f"))


@one_file(600, "%x")
def faulty_checks(n: int) -> str:
    return (f"; RUN: opt -S %s | FileCheck %s --check-prefixes={each(n, 'USED<i>', ',')}\n"
            + each(n, "; USED<i>-NXT: add\n; OTHER<i>-NEXT: add\n; USED<i>-NOT: nocapture\n")
            + function("f"))


@one_file(3000, "X")
def long_check_line(n: int) -> str:
    return RUN + f"; CHECK: [[X:.*]] {each(n, 'add [[X]] {{.*}} a: ')}\n" + function("f")


@one_file(300, "%x")
def failing_run_lines(n: int) -> str:
    return (each(n, "; RUN: not opt -S %s 2>&1 | FileCheck %s --check-prefix=P<i>\n")
            + each(n, "; P<i>: does not dominate\n") + function("f", USE_BEFORE_DEFINITION))


@one_file(30, "%x")
def triples(n: int) -> str:
    return (each(n, "; RUN: llc -mtriple=x86_64-v<i>-linux < %s | FileCheck %s\n; REQUIRES: a<i> || b\n")
            + "; CHECK: ret\n" + each(n, function()))


@one_file(100, "%x")
def sed_variants(n: int) -> str:
    """Each variant is another module for LLVM, so they edit a part that does not grow."""
    return ("; RUN: split-file %s %t\n" + each(n, "; RUN: sed s/NAME/f<i>/ %t/a.ll | opt -S\n")
            + ";--- a.ll\n" + function("NAME"))


@one_file(1000, "%x")
def long_run_line(n: int) -> str:
    return ("; RUN: opt -S %s \\\n" + each(n, "; RUN: | opt -S -passes=p<i> \\\n")
            + "; RUN: | FileCheck %s\n; CHECK: add\n" + function("f"))


@one_file(300, "%x")
def substitutions(n: int) -> str:
    return each(n, "; DEFINE: %{s<i>} = opt -S\n; RUN: %{s<i>} %s\n") + function("f")


@one_file(200, "%x")
def split_file_parts(n: int) -> str:
    return ("; RUN: split-file %s %t\n" + each(n, "; RUN: not llvm-as %t/<i>.ll\n")
            + each(n, ";--- <i>.ll\n" + function(body=USE_BEFORE_DEFINITION)))


@one_file(300, "%x", "@g --function f", name="a.log")
def dumps(n: int) -> str:
    return each(n, "; *** IR Dump After Pass<i> on f ***\n" + function("f", "  call void @g()\n"))


@one_file(2000, "x", "x --function f", name="a.c")
def c_locals(n: int) -> str:
    return "int f(int x) {\n" + each(n, "  int v<i> = x + add(v0);\n") + "}\n"


@one_file(1000, "x", "x --function f", name="a.cpp")
def c_blocks(n: int) -> str:
    return "void f(int x) {\n" + each(n, "  if (x < <i>) { int x = g(x < 1, (x)); } else\n") + ";}\n"
