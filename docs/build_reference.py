"""Writes `reference.md` from the docstrings of the names that `whichone` exports: `make reference`."""

from collections.abc import Iterator
from pathlib import Path

import griffe

import whichone

PAGE = Path(__file__).with_name("reference.md")
_INTRODUCTION = """# Python reference

This page is written from the docstrings by `make reference`. [The Python interface](python.md) shows how the
parts fit together. Lengths are in metres, and 3D is in the camera's optical frame unless a pose names another."""
# The package's folders need these of each other. They may change with any release.
_INTERNAL = {
    "Distortion": "apply undo",
    "Fixture": "label probabilities",
    "Gripper": "parts",
    "Grounder": "scene_of",
    "Memory": "add embeddings examples keep_embeddings lessons",
    "Place": "destination of",
    "Question": "group key likelihoods meanings truths",
    "Result": "agenda belief conversation record",
    "Scene": "after context grasp_planner view",
    "SceneObject": "frame_shape support",
    "SuctionCup": "parts",
    "Watch": "__init__",
}


def page() -> str:
    package = griffe.load("whichone", search_paths=[Path(whichone.__file__).parents[1]], docstring_parser="google")
    contents = ", ".join(f"[`{name}`](#{name.lower()})" for name in whichone.__all__)
    sections = [block for name in whichone.__all__ for block in _class(package[name].final_target)]
    return "\n\n".join([_INTRODUCTION, contents, *sections]) + "\n"


def _class(kind: griffe.Class) -> Iterator[str]:
    yield f"## {kind.name}"
    hidden = _INTERNAL.get(kind.name, "").split()
    own = {name: one for name, one in kind.members.items() if name not in hidden and not one.is_alias}
    if "__init__" in own and own["__init__"].lineno:
        yield f"`{kind.name}({_parameters(own['__init__'])})`"
    yield from _docstring(kind)
    members = [one for name, one in own.items() if not name.startswith("_")]
    is_plain_data = "dataclass" in kind.labels or "StrEnum" in map(str, kind.bases)
    is_listed = (one for one in members if one.is_attribute and (one.docstring or is_plain_data))
    if rows := [f"| `{one.name}` | {_type(one)} | {_one_line(one)} |" for one in is_listed]:
        yield "\n".join(["| attribute | type | meaning |", "|---|---|---|", *rows])
    for method in (one for one in members if one.is_function and one.docstring):
        returns = f" -> {method.returns}" if method.returns else ""
        yield f"### {kind.name}.{method.name}"
        yield f"`{method.name}({_parameters(method)}){returns}`"
        yield from _docstring(method)


def _parameters(function: griffe.Function) -> str:
    """With their defaults, and without their types."""
    said, stars = [], {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}
    for one in function.parameters:
        if one.kind is griffe.ParameterKind.keyword_only and not any(word.startswith("*") for word in said):
            said.append("*")
        default = f"={one.default}" if one.default and one.kind not in stars else ""
        said.append(f"{stars.get(one.kind, '')}{one.name}{default}")
    return ", ".join(word for word in said if word not in ("self", "cls"))


def _docstring(owner: griffe.Object) -> Iterator[str]:
    for section in owner.docstring.parse("google", warnings=False) if owner.docstring else ():
        if isinstance(section.value, str):
            yield section.value
            continue
        raises = section.kind is griffe.DocstringSectionKind.raises
        heads = (f"Raises `{one.annotation}`" if raises else f"`{one.name or 'result'}`" for one in section.value)
        texts = (" ".join(one.description.split()) for one in section.value)
        yield "\n".join(f"- {head}: {text}" for head, text in zip(heads, texts, strict=True))


def _type(attribute: griffe.Attribute) -> str:
    return f"`{attribute.annotation}`".replace("|", "\\|") if attribute.annotation else ""


def _one_line(attribute: griffe.Attribute) -> str:
    return " ".join(attribute.docstring.value.split()).replace("|", "\\|") if attribute.docstring else ""


if __name__ == "__main__":
    PAGE.write_text(page())
