import hashlib
import io
import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import Image

from whichone import InputError
from whichone.language.spelling import key_of
from whichone.recognition.memory import Example, Kind, Lesson, Memory, Word, default_memory_path
from whichone.recognition.memory.exchange import export_memory, import_memory
from whichone.recognition.memory.words import MAX_EXAMPLES

WRITER = """
import os, sys
from whichone.recognition.memory import Example, Lesson, Memory, Word
memory = Memory(sys.argv[1])
for number in range(int(sys.argv[3])):
    memory.add([Lesson(Word(f"{sys.argv[2]} {number}"), [Example(os.urandom(9000), b"abc") for _ in range(3)])])
    print(number, flush=True)
"""


def example(shade=0):
    picture = io.BytesIO()
    Image.new("RGB", (16, 16), (shade, 0, 0)).save(picture, "JPEG")
    return Example(picture.getvalue(), bytes([shade, 1, 2]), 0.1)


def lesson(text, *shades):
    return Lesson(Word(text), [example(shade) for shade in shades or (0,)])


def writer(path, prefix, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, path, prefix, str(count)], stdout=subprocess.PIPE)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "words.sqlite"


def test_reading_makes_no_file(path):
    assert Memory(path).words() == ()
    assert not path.parent.exists()


def test_words_outlive_the_process_and_spellings_of_one_name_merge(path):
    Memory(path).add([lesson("My Travel-Mug", 1, 2)])
    Memory(path).add([lesson("  my travel mug. ", 2, 3)])
    assert Memory(path).words() == (Word("My Travel-Mug", Kind.NAME, None, 3),)
    assert Memory(path).examples("MY TRAVEL MUG") == [example(1), example(2), example(3)]


@pytest.mark.parametrize("text", ["Zoë\u2019s cup", "'); DROP TABLE words; --", "100% 杯子", "<b>R2-D2</b>"])
def test_odd_names_stay_text(text):
    memory = Memory()
    memory.add([lesson(text)])
    assert memory.forget(text).text == text
    assert memory.words() == ()


def test_keys_ignore_case_accents_apostrophes_and_the_article():
    assert key_of("The Zoë\u2019s  CUP!") == key_of("zoe's cup") == key_of("Zoe\u0308s cup")


@pytest.mark.parametrize("text", ["", "  ", "?!", "the", "x" * 81, "a b c d e f g h i j", "bell\a", "\udc80", 5])
def test_unusable_names_are_refused(text, path):
    with pytest.raises(InputError):
        Memory(path).add([lesson(text)])
    assert not path.exists()


def test_a_refused_lesson_stores_nothing_of_its_batch(path):
    memory = Memory(path)
    memory.add([lesson("dax")])
    with pytest.raises(InputError, match="another kind"):
        memory.add([lesson("wug"), Lesson(Word("dax", Kind.SYNONYM, "mug"))])
    with pytest.raises(InputError, match="more than"):
        memory.add([lesson("dax", *range(1, MAX_EXAMPLES + 1))])
    assert memory.words() == (Word("dax", views=1),)


def test_forgetting_wipes_the_pictures_and_suggests_a_near_name(path):
    memory, secret = Memory(path), hashlib.sha512().hexdigest().encode()
    memory.add([Lesson(Word("passport"), [Example(secret * 100, b"abc")]), lesson("dax")])
    with pytest.raises(InputError, match="did you mean 'passport'"):
        memory.forget("pasport")
    memory.forget("Passport")
    assert secret not in path.read_bytes()
    assert [word.text for word in memory.words()] == ["dax"]


def test_a_kill_loses_nothing_that_was_acknowledged(path):
    with writer(path, "thing", 10**6) as process:
        acknowledged = [process.stdout.readline() for _ in range(12)]
        process.kill()
    words = Memory(path).words()
    assert len(words) >= len(acknowledged)
    assert {word.views for word in words} == {3}


def test_a_kill_in_the_middle_of_a_transaction_is_rolled_back(path):
    Memory(path).add([lesson("dax")])
    script = (
        "import os, sys; from whichone.recognition.memory import Memory\n"
        "with Memory(sys.argv[1]).database.writing() as connection:\n"
        "    connection.execute('UPDATE examples SET picture = randomblob(9000000)'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert Memory(path).examples("dax") == [example()]


def test_processes_and_threads_that_write_at_once_lose_nothing(path):
    processes, memory = [writer(path, prefix, 15) for prefix in ("one", "two")], Memory(path)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda number: memory.add([lesson(f"three {number}")]), range(15)))
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    assert len(memory.words()) == 45


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"my shopping list\n" * 50), "damaged"),
        (lambda path: path.write_bytes(b"x"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")), "damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 3"), "newer"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a whichone memory"),
        (lambda path: run_sql(path, "DROP TABLE examples"), "damaged"),
    ],
)
def test_a_damaged_newer_or_foreign_file_is_refused_and_left_untouched(path, spoil, cause):
    opened_before = Memory(path)
    opened_before.add([lesson("dax")])
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        Memory(path)
    with pytest.raises(InputError, match=cause):
        opened_before.add([lesson("wug")])
    assert path.read_bytes() == before


def test_a_changed_picture_is_noticed(path):
    Memory(path).add([lesson("dax")])
    run_sql(path, "UPDATE examples SET picture = x'00'")
    with pytest.raises(InputError, match="has changed"):
        Memory(path).examples("dax")


def test_a_folder_is_not_a_memory(tmp_path):
    with pytest.raises(InputError, match="folder"):
        Memory(tmp_path)


def test_the_default_file_is_in_the_data_folder_unless_the_environment_names_one(monkeypatch, tmp_path):
    assert default_memory_path() == tmp_path / "memory.sqlite"
    monkeypatch.delenv("WHICHONE_MEMORY")
    assert "whichone" in default_memory_path().parts


@pytest.fixture
def exported(tmp_path):
    memory = Memory()
    memory.add([lesson("Zoë's cup", 1, 2), Lesson(Word("cuppa", Kind.SYNONYM, "mug"))])
    export_memory(memory, tmp_path / "words.json")
    return tmp_path / "words.json"


def test_an_import_adds_to_what_is_there_and_twice_is_once(exported, path):
    memory = Memory(path)
    memory.add([lesson("zoe's cup", 3), lesson("dax")])
    assert import_memory(memory, exported) == import_memory(memory, exported) == 2
    assert memory.words() == (Word("cuppa", Kind.SYNONYM, "mug"), Word("dax", views=1), Word("zoe's cup", views=3))
    assert memory.examples("zoe's cup")[1:] == [example(1), example(2)]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data.update(whichone_memory=2), "newer"),
        (lambda data: data["words"][1]["examples"][0].update(picture="AAAA"), "JPEG"),
        (lambda data: data["words"][1]["examples"][0].update(colours="AAAAAA=="), "three bytes"),
        (lambda data: data["words"][1].update(examples=[]), "examples"),
        (lambda data: data["words"][1].update(text="?"), "no word"),
        (lambda data: data.pop("words"), "words"),
    ],
)
def test_a_bad_export_imports_nothing(exported, path, spoil, cause):
    data = json.loads(exported.read_bytes())
    spoil(data)
    exported.write_text(json.dumps(data))
    with pytest.raises(InputError, match=cause):
        import_memory(Memory(path), exported)
    assert not path.exists()


def test_an_export_never_replaces_the_memory_itself(path):
    Memory(path).add([lesson("dax")])
    with pytest.raises(InputError, match="itself"):
        export_memory(Memory(path), path)
    assert len(Memory(path).words()) == 1


def test_a_mistyped_memory_does_not_empty_a_backup(exported, tmp_path):
    before = exported.read_bytes()
    with pytest.raises(InputError, match="nothing is taught"):
        export_memory(Memory(tmp_path / "typo.sqlite"), exported)
    assert exported.read_bytes() == before
