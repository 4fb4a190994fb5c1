"""Records what NumPy computes for cases.txt in recorded.txt, and has it write the files in files/.

Usage: python tests/np/record.py [FOLDER]
"""

import ast
import json
import math
import pathlib
import sys

import numpy as np

HERE = pathlib.Path(__file__).parent
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "^"}
VARIABLES = {
    "f": np.float32([[1.5, -2.5, 0], [4.25, 0.5, -3]]),
    "g": np.float32([[2, 0.25, -1], [4.25, -6, 7]]),
    "v": np.float32([3, -1, 2.5]),
    "w": np.float32([0.5, 4, -2]),
    "p": np.float32([0.125, 3, 100]),
    "u": np.float32([-0.875, 0.03, 0.55]),
    "t": np.float32(np.arange(24).reshape(2, 3, 4) * 7 % 11 - 4.5),
    "d": np.float64([0.1, -2, 7]),
    "i": np.int32([[3, -7, 2], [5, 3, -1]]),
    "k": np.int64([2, 0, 1]),
    "b": np.uint8([0, 200, 255]),
    "m": np.bool_([[1, 0, 1], [0, 0, 1]]),
    "s": np.array(["pear", "apple", "fig"]),
    "n": np.float32([1, np.nan, np.inf, -np.inf, -2]),
    "z": np.zeros((0, 3), np.float32),
}


def table(entries):
    return "{" + ", ".join(entries) + "}"


def literal(value, keeps_float64=True):
    """A value as Lua. An array is a table with its type, shape and elements."""
    if isinstance(value, np.ndarray) and value.ndim > 0:
        dtype = "string" if value.dtype.kind == "U" else value.dtype.name
        dtype = "float32" if dtype == "float64" and not keeps_float64 else dtype
        return f'{{dtype = "{dtype}", shape = {literal(value.shape)}, flat = {literal(value.ravel().tolist())}}}'
    if isinstance(value, np.ndarray | np.generic):
        return literal(value.item())
    if isinstance(value, list | tuple):
        return table(literal(part, keeps_float64) for part in value)
    if isinstance(value, bytes):
        return '"' + "".join(f"\\{byte}" for byte in value) + '"'
    if isinstance(value, float) and not math.isfinite(value):
        return "0/0" if math.isnan(value) else "1/0" if value > 0 else "-1/0"
    return "cg.None" if value is None else json.dumps(value)


def lua(node):
    """Translates by the rules of docs/from-tensorflow.md."""
    match node:
        case ast.Constant(value):
            return '"..."' if value is ... else literal(value)
        case ast.Name(name):
            return "tostring" if name == "str" else name
        case ast.List(parts) | ast.Tuple(parts):
            return table(map(lua, parts))
        case ast.UnaryOp(ast.USub(), operand):
            return f"(-{lua(operand)})"
        case ast.BinOp(left, operator, right):
            return f"({lua(left)} {OPERATORS[type(operator)]} {lua(right)})"
        case ast.Attribute(owner, name):
            return f"{lua(owner)}.{name}"
        case ast.Slice():
            return f'"{ast.unparse(node)}"'
        case ast.Subscript(owner, index):
            return f"{lua(owner)}:slice({', '.join(map(lua, index.elts if isinstance(index, ast.Tuple) else [index]))})"
        case ast.Call(function, arguments, keywords):
            name = lua(function).replace(".repeat", ".repeat_")
            if isinstance(function, ast.Attribute) and lua(function.value) not in ("np", "np.random", "np.linalg"):
                name = ":".join(name.rsplit(".", 1))
            options = [table(f"{keyword.arg} = {lua(keyword.value)}" for keyword in keywords)] if keywords else []
            return f"{name}({', '.join([*map(lua, arguments), *options])})"
        case ast.Assign([target], value):
            return f"local {lua(target)} = {lua(value)}"
        case ast.Expr(value):
            return lua(value)
    raise ValueError(ast.dump(node))


def record_case(line):
    source = line.removeprefix("= ")
    *steps, last = ast.parse(source).body
    scope = {"np": np} | {name: value.copy() for name, value in VARIABLES.items()}
    np.random.seed(7)
    exec(ast.unparse(steps), scope)
    value = eval(ast.unparse(last), scope)
    results = (
        value if isinstance(value, tuple) and not source.endswith(".shape") and "np.shape" not in source else [value]
    )
    code = "; ".join([*map(lua, steps), f"return {lua(last)}"])
    return f"case({literal(code)}, {literal(results, source != line)})"


def record_files(folder):
    """Each name says what tests/support/np_files.lua expects of the file."""
    folder.mkdir(exist_ok=True)
    counts = np.arange(24).reshape(2, 3, 4)
    arrays = {"bool": counts % 2 == 1, "fortran": np.asfortranarray(counts, np.float32)}
    for code in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8".split():
        arrays[code], arrays[code + "_big"] = counts.astype("<" + code), counts.astype(">" + code)
    for code in "i1 i2 i4 u1 u2 u4".split():
        arrays[code + "_limits"] = np.array([np.iinfo(code).min, np.iinfo(code).max], code)
    arrays |= {
        "f2_limits": np.float16([-65504, 2**-24, 0.333251953125, np.inf, np.nan]),
        "scalar": np.float64(0.1),
        "empty": np.zeros((0, 3), np.int32),
        "text": np.array([["", "café"], ["猫😀", "a b"]]),
        "text_big": np.array(["é", "ab"], ">U2"),
        "bytes": np.array([b"\xff\0a", b""]),
    }
    np.savez_compressed(folder / "types.npz", **arrays)
    np.savez(folder / "plain.npz", np.int32([1, 2]), **{"dense/kernel:0": np.float32([[0.5]])})
    np.savez(folder / "pickled.npz", fine=np.zeros(1), objects=np.array([{}]))
    np.save(folder / "matrix.npy", VARIABLES["f"])
    for version in (2, 3):
        with open(folder / f"version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, VARIABLES["f"], (version, 0))
    for name, refused in {
        "pickled": np.array([{}]),
        "complex": np.complex64([1]),
        "dates": np.array(["2020-01-01"], "M8[D]"),
        "records": np.zeros(1, [("x", "f4")]),
        "huge_uint64": np.uint64([2**63]),
        "nine_axes": np.zeros([1] * 9),
    }.items():
        np.save(folder / name, refused)
    np.savetxt(folder / "default.txt", VARIABLES["f"], header="two\nlines", footer="end")
    np.savetxt(folder / "formats.csv", VARIABLES["i"], ["%d", "%6.2f", "%g"], ",", "\r\n", "a,b,c", comments="")


def main():
    folder = pathlib.Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    np.seterr(all="ignore")
    cases = [line for line in (HERE / "cases.txt").read_text().splitlines() if line and not line.startswith("#")]
    lines = [f"-- Lua, written by record.py with NumPy {np.__version__}."]
    lines += [f'variable("{name}", {literal(value)})' for name, value in VARIABLES.items()]
    (folder / "recorded.txt").write_text("\n".join([*lines, *map(record_case, cases), ""]))
    record_files(folder / "files")


main()
