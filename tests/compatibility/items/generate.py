"""Prints a Rust file that uses every public item of some crates, with the types that it was released with.

Its arguments are the crates' rustdoc JSON files. The file only has to compile. For `Board::size`, it has

    fn check<'this>(argument0: &'this Board) -> usize { <Board>::size(argument0) }

A kind of item that this script does not know is an error, so nothing is left out in silence.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rustdoc import Crate, Json, kind_of
from syntax import Syntax, in_angles

# The compiler implements these, and stable Rust cannot name them.
UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


def call_function(syntax: Syntax, path: str, function: Json) -> str:
    """A function of the same signature, which passes its arguments on."""
    parameters = syntax.parameters(function["generics"])
    output_syntax = syntax
    names = []
    inputs = []
    for index, (name, value) in enumerate(function["sig"]["inputs"]):
        input_syntax = syntax
        # With no `self`, Rust has to be told that the output borrows from this argument.
        if name == "self" and "borrowed_ref" in value:
            parameters.insert(0, "'this")
            input_syntax = replace(syntax, elided_lifetime="'this")
            output_syntax = input_syntax
        names.append(f"argument{index}")
        inputs.append(f"argument{index}: {input_syntax.type(value)}")

    type_parameters = [name for name in parameters if not name.startswith("'")]
    turbofish = f"::{in_angles(type_parameters)}" if type_parameters else ""
    body = f"{path}{turbofish}({', '.join(names)})"
    keyword = "fn"
    if function["header"]["is_const"]:
        keyword = "const fn"
    if function["header"]["is_async"]:
        keyword = "async fn"
        body += ".await"
    output = output_syntax.type(function["sig"]["output"] or {"tuple": []})
    where = syntax.where_clause(function["generics"])
    return f"{keyword} check{in_angles(parameters)}({', '.join(inputs)}) -> {output}{where} {{ {body} }}"


def public_fields(syntax: Syntax, shape: Json) -> tuple[dict[str, str], bool]:
    """The types of the public fields of a struct or a variant, by name, and whether it has no other fields."""
    kind, content = kind_of(shape)
    if content is None:
        return {}, True
    # Among a tuple's fields, a private one is null.
    field_ids = content if kind == "tuple" else content["fields"]
    has_private_fields = None in content if kind == "tuple" else content["has_stripped_fields"]
    fields = {}
    for field_id in field_ids:
        if field_id is not None:
            field = syntax.crate.item(field_id)
            fields[field["name"]] = syntax.type(field["inner"]["struct_field"])
    return fields, not has_private_fields


def use_fields(syntax: Syntax, path: str, item: Json, owner: str, generics: Json) -> Iterator[str]:
    """Reads each public field of a struct or a variant, and builds one if another crate can. `owner` is its type."""
    _, content = kind_of(item["inner"])
    fields, has_only_these = public_fields(syntax, content["kind"])
    parameters = in_angles(syntax.parameters(generics))
    where = syntax.where_clause(generics)

    # A raw pointer, unlike a reference, is not converted from `&String` to `&str`.
    bindings = "".join(f"{name}: field_{name}, " for name in fields)
    reads = "".join(f"let _: *const {value} = field_{name}; " for name, value in fields.items())
    reading = f"if let {path} {{ {bindings}.. }} = value {{ {reads}}}"
    yield f"fn check{parameters}(value: &{owner}{parameters}){where} {{ {reading} }}"

    if has_only_these and is_exhaustive(item):
        shape, shape_content = kind_of(content["kind"])
        if shape_content is None:
            building = path
        elif shape == "tuple":
            building = f"{path}({', '.join(f'field_{name}' for name in fields)})"
        else:
            building = f"{path} {{ {bindings}}}"
        inputs = ", ".join(f"field_{name}: {value}" for name, value in fields.items())
        yield f"fn check{parameters}({inputs}) -> {owner}{parameters}{where} {{ {building} }}"


def use_enum(syntax: Syntax, path: str, item: Json) -> Iterator[str]:
    enum = item["inner"]["enum"]
    variants = [syntax.crate.item(variant_id) for variant_id in enum["variants"]]
    for variant in variants:
        yield from use_fields(syntax, f"{path}::{variant['name']}", variant, path, enum["generics"])
    if not is_exhaustive(item) or enum["has_stripped_variants"]:
        return
    parameters = in_angles(syntax.parameters(enum["generics"]))
    arms = "".join(f"{path}::{variant['name']} {{ .. }} => {{}} " for variant in variants)
    yield f"fn check{parameters}(value: {path}{parameters}) {{ match value {{ {arms}}} }}"

    if all(variant["inner"]["variant"]["kind"] == "plain" for variant in variants):
        number = 0
        for variant in variants:
            discriminant = variant["inner"]["variant"]["discriminant"]
            if discriminant:
                number = int(discriminant["value"])
            yield f"assert!({path}::{variant['name']} as i128 == {number});"
            number += 1


def implement_trait(syntax: Syntax, path: str, trait: Json) -> str:
    """Implements a trait, so that a new required method fails too. Another implementor lends its associated types."""
    members = []
    for member_id in trait["items"]:
        member = syntax.crate.item(member_id)
        name = member["name"]
        kind, content = kind_of(member["inner"])
        if kind == "assoc_type":
            members.append(f"type {name} = Other::{name};")
        elif kind == "function":
            parameters = in_angles(syntax.parameters(content["generics"]))
            inputs = ", ".join(f"{input_name}: {syntax.type(value)}" for input_name, value in content["sig"]["inputs"])
            output = syntax.type(content["sig"]["output"] or {"tuple": []})
            where = syntax.where_clause(content["generics"])
            members.append(f"fn {name}{parameters}({inputs}) -> {output}{where} {{ unreachable!() }}")
        else:
            raise NotImplementedError(f"{path}::{name} is of kind {kind}")
    return f"struct Own<Other>(Other); impl<Other: {path}> {path} for Own<Other> {{ {' '.join(members)} }}"


def use_item(syntax: Syntax, path: str, item: Json) -> Iterator[str]:
    kind, content = kind_of(item["inner"])
    match kind:
        case "function":
            yield call_function(syntax, path, content)
        case "constant":
            yield f"const CHECK: {syntax.type(content['type'])} = {path};"
        case "struct":
            yield from use_fields(syntax, path, item, path, content["generics"])
        case "enum":
            yield from use_enum(syntax, path, item)
        case "trait":
            yield implement_trait(syntax, path, content)
        case "type_alias":
            parameters = in_angles(syntax.parameters(content["generics"]))
            meaning = syntax.type(content["type"])
            yield f"fn check{parameters}(value: *mut {path}{parameters}) -> *mut {meaning} {{ value }}"
        case "use":
            # An item of another crate.
            yield f"use {path} as _;"
        case _:
            raise NotImplementedError(f"{path} is of kind {kind}")


def use_inherent_impl(syntax: Syntax, impl: Json) -> Iterator[str]:
    """Uses each member from an `impl` with the same bounds."""
    syntax = replace(syntax, self_type=syntax.type(impl["for"]))
    parameters = in_angles(syntax.parameters(impl["generics"]))
    where = syntax.where_clause(impl["generics"])
    for member_id in impl["items"]:
        member = syntax.crate.item(member_id)
        path = f"<{syntax.self_type}>::{member['name']}"
        kind, content = kind_of(member["inner"])
        if kind == "function":
            check = call_function(syntax, path, content)
        elif kind == "assoc_const":
            check = f"const CHECK: {syntax.type(content['type'])} = {path};"
        else:
            raise NotImplementedError(f"{path} is of kind {kind}")
        yield f"struct Own<Type>(Type); impl{parameters} Own<{syntax.self_type}>{where} {{ {check} }}"


def require_trait(syntax: Syntax, impl: Json) -> str:
    """Implements a trait of our own, whose supertrait is the one that `impl` gives."""
    syntax = replace(syntax, elided_lifetime="'elided")
    syntax = replace(syntax, self_type=syntax.type(impl["for"]))
    associated_types = []
    for member_id in impl["items"]:
        member = syntax.crate.item(member_id)
        kind, content = kind_of(member["inner"])
        if kind == "assoc_type":
            associated_types.append(f"{member['name']} = {syntax.type(content['type'])}")
    trait = syntax.trait(impl["trait"], associated_types)
    parameters = in_angles(["'elided", *syntax.parameters(impl["generics"])])
    where = syntax.where_clause(impl["generics"])
    declaration = f"trait Check{parameters}: {trait}{where} {{}}"
    return f"{declaration} impl{parameters} Check{parameters} for {syntax.self_type}{where} {{}}"


def use_crate(syntax: Syntax) -> Iterator[str]:
    for path, item in syntax.crate.public_items():
        yield from use_item(syntax, path, item)
    for impl in syntax.crate.impls():
        if impl["trait"] is None:
            yield from use_inherent_impl(syntax, impl)
        elif syntax.crate.defining_path(impl["trait"]["id"])[-1] not in UNSTABLE_TRAITS:
            yield require_trait(syntax, impl)


def main() -> None:
    crates = [Crate(Path(argument)) for argument in sys.argv[1:]]
    public_paths = {}
    for crate in crates:
        for path, item in crate.public_items():
            if "use" not in item["inner"]:
                public_paths[crate.defining_path(item["id"])] = path

    print("#![allow(warnings)]")
    for crate in crates:
        for check in use_crate(Syntax(crate, public_paths)):
            # Each check has a scope of its own, and a line of its own for the compiler to quote.
            print(f"const _: () = {{ {check} }};")


main()
