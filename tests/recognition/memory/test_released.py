"""What earlier releases wrote still opens whole, and damage to any version is noticed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from whichone import Frame, Grounder, InputError
from whichone.recognition.memory import Example, Kind, Lesson, Memory, Word
from whichone.recognition.memory.exchange import export_memory, import_memory

RELEASED = Path(__file__).parent / "released/0.1.0"


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(RELEASED / "memory.sqlite", tmp_path / "words.sqlite"))


def run_sql(path, script):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(script)


def rename(path, old_key, key, text):
    """As if the release had been taught this text."""
    update = f"SET key = '{key}' WHERE key = '{old_key}'"
    run_sql(
        path, f"UPDATE words {update}; UPDATE examples {update}; UPDATE words SET text = '{text}' WHERE key = '{key}'"
    )


def overlap(one, other):
    width, height = (max(0, min(one[i + 2], other[i + 2]) - max(one[i], other[i])) for i in (0, 1))
    return width * height / (sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other)) - width * height)


def test_the_released_words_find_their_objects(released):
    scene = Grounder(memory=released).look(Frame.sample())
    for case in json.loads((RELEASED / "expected.json").read_bytes())["expected"]:
        result = scene.find(case["text"])
        assert result.status == case["status"]
        assert overlap(result.object.box, case["box"]) >= 0.8
    # The release had another encoder, so its pictures have been embedded again. They must all still be there.
    untouched = Memory(shutil.copy(RELEASED / "memory.sqlite", released.with_name("untouched.sqlite")))
    assert Memory(released).lessons() == untouched.lessons()


@pytest.mark.parametrize("how", ["upgraded", "imported", "with damaged embeddings"])
def test_the_released_lessons_stay_the_same(released, how):
    lessons = Memory(released).lessons()
    if how == "upgraded":
        Memory(released).add([])
    elif how == "imported":
        released.unlink()
        import_memory(Memory(released), RELEASED / "memory.json")
    else:
        run_sql(released, "UPDATE embeddings SET vector = CAST(x'0070' || substr(vector, 3) AS BLOB)")
    assert Memory(released).lessons() == lessons


def test_the_released_memory_exports_what_the_release_did(released, tmp_path):
    export_memory(Memory(released), tmp_path / "words.json")
    assert (tmp_path / "words.json").read_bytes() == (RELEASED / "memory.json").read_bytes()


def test_names_under_keys_without_signs_and_marks_stay_whole_and_apart(released):
    views = [Memory(released).examples(text) for text in ("dax", "my travel mug")]
    rename(released, "dax", "sample a", "sample A+")
    rename(released, "my travel mug", "क ल", "कील")
    before, memory = released.read_bytes(), Memory(released)
    assert [memory.examples(text) for text in ("sample a+", "कील")] == views
    assert released.read_bytes() == before
    memory.add(Lesson(Word(text), [Example(b"picture", b"abc")]) for text in ("sample A", "केला"))
    assert [Memory(released).examples(text) for text in ("sample a+", "कील")] == views
    assert memory.forget("कील") == Word("कील", views=1)
    assert {word.text for word in memory.words()} == {"sample A", "sample A+", "केला", "Zoë's snack"}


@pytest.fixture
def current(tmp_path):
    path = tmp_path / "current.sqlite"
    views = [Example(bytes(range(256)) * 20, b"abc", 0.1), Example(b"picture", b"abc")]
    Memory(path).add([Lesson(Word("sample A+"), views), Lesson(Word("cuppa", Kind.SYNONYM, "mug"))])
    return path


@pytest.mark.parametrize("version", ["released", "current"])
def test_a_file_cut_anywhere_is_refused_and_left_untouched(request, version):
    path = request.getfixturevalue(version)
    whole = path.read_bytes()
    for length in {1, 2, len(whole) - 1, *range(100, len(whole), 997), *range(512, len(whole), 512)}:
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="left as it is"):
            Memory(path)
        assert path.read_bytes() == whole[:length]


def test_a_changed_byte_is_refused_unless_it_held_nothing(current):
    whole, taught = current.read_bytes(), Memory(current).lessons()
    used = [place for place, byte in enumerate(whole) if byte or place < 100]
    for place in used[::5]:
        spoiled = whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :]
        current.write_bytes(spoiled)
        try:
            assert Memory(current).lessons() == taught
        except InputError as error:
            assert "left as it is" in str(error)
        assert current.read_bytes() == spoiled


@pytest.mark.parametrize(
    "change",
    ["words SET means = 'jug' WHERE means NOT NULL", "words SET text = upper(text)", "examples SET length_m = 9"],
)
def test_damage_while_the_memory_is_open_is_noticed_before_the_next_write(current, change):
    memory = Memory(current)
    run_sql(shutil.copy(current, current.with_name("copy")), f"UPDATE {change}")
    current.with_name("copy").replace(current)
    with pytest.raises(InputError, match="has changed"):
        memory.forget("cuppa")
