"""`fix --undo` and its saved copies, with no server."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import pytest

from p4enc.model.file import LocalCopy
from p4enc.repair import backups, saving, undo
from support.p4d import P4ENC
from support.platforms import needs_modes, not_on_windows, typed_words

OLD, NEW = "// it’s\r\n".encode(), b"// it's\r\n"


def make(*names):
    for name in names:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(OLD)


def contents(*names):
    return [Path(name).read_bytes() for name in names]


def kept_runs():
    return [int(run.folder.name) for run in backups.runs()]


def test_the_printed_command_puts_the_files_back(p4enc):
    make("a.c", "sub/b.c")
    assert "--undo" not in p4enc("fix", ".").out and not backups.store_folder().exists()
    command = p4enc("fix", "--write", ".").out.partition("To undo it, run: ")[2]
    assert contents("a.c", "sub/b.c") == [NEW, NEW]
    assert "--undo" not in p4enc("fix", "--write", ".").out  # It changes nothing, so it is not the last run.
    run = p4enc(*typed_words(command)[1:])
    assert (contents("a.c", "sub/b.c"), run.status, "2 files put back." in run.out) == ([OLD, OLD], 0, True)
    assert (p4enc("fix", "--undo").out[:15], sorted(os.listdir())) == ("Nothing to undo", ["a.c", "sub"])


@pytest.mark.parametrize("change", ["edited", "deleted", "read-only"])
def test_a_file_that_has_changed_is_left_and_its_copy_named(p4enc, change):
    make("a.c", "b.c")
    p4enc("fix", "--write", ".")
    {
        "edited": lambda: Path("a.c").write_bytes(b"new work\n"),
        "deleted": Path("a.c").unlink,
        "read-only": lambda: os.chmod("a.c", 0o444),
    }[change]()
    now = Path("a.c").exists() and contents("a.c")
    for _ in range(2):
        run = p4enc("fix", "--undo")
        copy = run.out.partition("Its saved copy is: ")[2].splitlines()[0]
        assert (run.status, contents(copy, "b.c"), Path("a.c").exists() and contents("a.c")) == (1, [OLD, OLD], now)


def test_each_undo_goes_one_run_further_back(p4enc):
    make("a.c")
    p4enc("fix", "--write", "a.c")
    p4enc("fix", "--write", "--to", "utf-16", "a.c")
    assert ("would next undo" in p4enc("fix", "--undo").out, contents("a.c")) == (True, [NEW])
    assert ("would next undo" in p4enc("fix", "--undo").out, contents("a.c")) == (False, [OLD])


def test_each_folder_has_its_own_last_run(p4enc, monkeypatch, tmp_path):
    make("one/a.c", "two/a.c", "three/a.c")
    p4enc("fix", "--write", "one")
    monkeypatch.chdir("two")
    p4enc("fix", "--write", ".")
    monkeypatch.chdir(tmp_path / "three")
    assert "Nothing to undo" in p4enc("fix", "--undo").out
    monkeypatch.chdir(tmp_path / "one")
    p4enc("fix", "--undo")
    assert contents("a.c", "../two/a.c") == [OLD, NEW]


def test_a_path_limits_it(p4enc):
    make("a.c", "b.c")
    p4enc("fix", "--write", ".")
    assert (p4enc("fix", "--undo", "b.c").status, contents("a.c", "b.c")) == (0, [NEW, OLD])
    assert (p4enc("fix", "--undo", "--to", "utf-8").status, contents("a.c")) == (2, [NEW])


def test_with_no_place_for_copies_nothing_is_written(p4enc, monkeypatch):
    make("a.c", "b.c", "a-file")
    monkeypatch.setenv("P4ENC_STATE_DIR", "a-file")
    run = p4enc("fix", "--write", "a.c", "b.c")
    assert (run.status, run.out.count("cannot save a copy"), contents("a.c", "b.c")) == (2, 1, [OLD, OLD])


def test_a_copy_that_fails_ends_the_run(p4enc, monkeypatch):
    def write_new(location, *rest):
        if location.name.endswith("b.c"):
            raise OSError(errno.ENOSPC, "No space left on device")
        saving.write_new(location, *rest)

    make("a.c", "b.c", "c.c")
    monkeypatch.setattr(backups, "write_new", write_new)
    assert (p4enc("fix", "--write", ".").status, contents("a.c", "b.c", "c.c")) == (2, [NEW, OLD, OLD])
    assert (p4enc("fix", "--undo").status, contents("a.c")) == (0, [OLD])


@pytest.mark.parametrize("name", ["1-saved-a.c", "1.json", "run.json"])
def test_a_damaged_store_writes_nothing(p4enc, name):
    make("a.c")
    p4enc("fix", "--write", "a.c")
    (damaged := backups.store_folder() / "1" / name).chmod(0o600)
    damaged.write_bytes(b"[1]")
    run = p4enc("fix", "--undo")
    assert (run.status, contents("a.c"), "internal error" in run.err) == (2, [NEW], False)
    make("b.c")
    assert (p4enc("fix", "--write", "b.c").status, p4enc("fix", "--undo").status, contents("b.c")) == (0, 0, [OLD])


@needs_modes
def test_copies_are_private_and_a_file_keeps_its_mode(p4enc):
    make("a.c")
    os.chmod("a.c", 0o755)
    os.utime("a.c", (0, 0))
    p4enc("fix", "--write", "a.c")
    store = backups.store_folder()
    assert [item.stat().st_mode & 0o077 for item in (store, store / "1", store / "1/1-saved-a.c")] == [0, 0, 0]
    p4enc("fix", "--undo")
    assert (os.stat("a.c").st_mode & 0o777, os.stat("a.c").st_mtime > 0) == (0o755, True)


def test_saved_copies_are_never_repaired(p4enc):
    make("a.c")
    p4enc("fix", "--write", "a.c")
    p4enc("fix", "--write", backups.store_folder())
    assert (p4enc("fix", "--undo").status, contents("a.c")) == (0, [OLD])


@pytest.mark.parametrize(
    ("platform", "variable", "usual"),
    [
        ("win32", "LOCALAPPDATA", "AppData/Local"),
        ("darwin", "XDG_STATE_HOME", "Library/Application Support"),
        ("linux", "XDG_STATE_HOME", ".local/state"),
    ],
)
def test_where_the_copies_are(monkeypatch, tmp_path, platform, variable, usual):
    home = Path.home()
    with monkeypatch.context() as patch:
        patch.delenv("P4ENC_STATE_DIR")
        patch.setattr(sys, "platform", platform)
        patch.setenv(variable, "")
        by_default = backups.store_folder()
        patch.setenv(variable, str(tmp_path))
        assert (by_default, backups.store_folder()) == (home / usual / "p4enc/undo", tmp_path / "p4enc/undo")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_RUNS"])
def test_old_runs_are_dropped_but_not_the_last_in_each_place(p4enc, monkeypatch, tmp_path, limit):
    monkeypatch.setattr(backups, limit, 1)
    make("one/a.c", "two/a.c")
    for folder in ("one", "two", "two", "two"):
        monkeypatch.chdir(tmp_path / folder)
        make("a.c")
        p4enc("fix", "--write", "a.c")
    assert (kept_runs(), sorted(os.listdir(backups.store_folder()))) == ([4, 1], ["1", "4"])
    next_year = time.time() + 365 * 86400
    monkeypatch.setattr(time, "time", lambda: next_year)
    make("a.c")
    p4enc("fix", "--write", "a.c")
    assert (kept_runs(), p4enc("fix", "--undo").status, contents("a.c")) == ([5], 0, [OLD])


def test_a_run_that_is_at_work_is_neither_undone_nor_dropped(p4enc, monkeypatch):
    monkeypatch.setattr(backups, "MAX_BYTES", 1)
    make("a.c", "b.c")
    with backups.Backup() as backup:
        backup.write(backups.File(b"//depot/a.c", b"text"), "a.c", OLD, NEW, None)
        run = p4enc("fix", "--undo")
        assert (run.status, "still at work" in run.err) == (2, True)
        assert (p4enc("fix", "--write", "b.c").status, kept_runs()) == (0, [2, 1])


def test_two_runs_at_once(p4enc):
    names = [f"{number}.c" for number in range(40)]
    make(*names)
    processes = [
        subprocess.Popen([P4ENC, "fix", "--write", *it], stdout=subprocess.PIPE) for it in (names, names[::-1])
    ]
    for process in processes:
        process.communicate()
    assert set(contents(*names)) == {NEW}
    assert [p4enc("fix", "--undo").status for _ in processes] == [0, 0]
    assert (set(contents(*names)), sorted(os.listdir())) == ({OLD}, sorted(names))


def killed(command, at, beside=False):
    """Ends with no clean-up at its nth sync to the disk. `beside` is as with a workspace on another disk."""
    program = f"""
import itertools, os, sys
from p4enc import cli
from p4enc.repair import backups, saving
calls = itertools.count(1)
os.fsync = lambda descriptor: next(calls) == {at} and os._exit(9)
if {beside}:
    backups.replace_content = lambda *arguments: saving.replace_content(*arguments[:-1], ".")
cli.main(sys.argv[1:])
"""
    return subprocess.run([sys.executable, "-c", program, *command], input=b"", capture_output=True).returncode == 9


@pytest.mark.parametrize("at", range(1, 8))
def test_a_run_that_was_killed_can_be_undone(p4enc, at):
    make("a.c", "b.c")
    assert killed(["fix", "--write", "."], at) and set(contents("a.c", "b.c")) <= {OLD, NEW}
    assert p4enc("fix", "--undo").status == 0
    assert (contents("a.c", "b.c"), sorted(os.listdir())) == ([OLD, OLD], ["a.c", "b.c"])


def test_an_undo_that_was_killed_goes_on(p4enc):
    make("a.c", "b.c")
    p4enc("fix", "--write", ".")
    assert (killed(["fix", "--undo"], 2, beside=True), contents("a.c", "b.c")) == (True, [OLD, NEW])
    assert (p4enc("fix", "--undo").status, contents("b.c"), sorted(os.listdir())) == (0, [OLD], ["a.c", "b.c"])


@not_on_windows("the temporary file is always made beside the other")
def test_a_kill_leaves_nothing_in_the_workspace():
    make("a.c")
    assert (killed(["fix", "--write", "."], 4), os.listdir()) == (True, ["a.c"])
    assert any(backups.store_folder().glob("1/.p4enc-*"))


def test_the_next_run_removes_what_a_kill_left_on_another_disk(p4enc):
    make("a.c")
    assert (killed(["fix", "--write", "."], 4, beside=True), len(os.listdir())) == (True, 2)
    assert (p4enc("fix", "--write", ".").status, os.listdir()) == (0, ["a.c"])


def test_an_interrupt_as_the_temporary_file_appears(monkeypatch):
    def interrupted(*arguments, real=os.open):
        os.close(real(*arguments))
        raise KeyboardInterrupt

    make("a.c")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "open", interrupted)
        saving.replace_content("a.c", OLD, NEW, ".p4enc-1", ".")
    assert (os.listdir(), contents("a.c")) == (["a.c"], [OLD])


@not_on_windows("the temporary file is always made beside the other")
def test_one_disk_that_is_mounted_twice(p4enc, monkeypatch):
    def replace(source, target, real=os.replace):
        if os.path.dirname(source) != os.path.dirname(target):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real(source, target)

    make("a.c")
    monkeypatch.setattr(os, "replace", replace)
    assert (p4enc("fix", "--write", "a.c").status, contents("a.c"), os.listdir()) == (0, [NEW], ["a.c"])


@pytest.fixture
def format_1(tmp_path):
    """The committed copies, as if they had been saved in this folder."""
    shutil.copytree(Path(__file__).parent / "data/saved-copies-1/undo", backups.store_folder())
    for record in backups.store_folder().glob("1/*.json"):
        record.write_text(record.read_text().replace('"/game', json.dumps(str(tmp_path))[:-1]))
    for name, content in {"a.c": NEW, "b.int": "A=é\n".encode("utf-16"), "c.c": NEW}.items():
        Path(name).write_bytes(content)
    return backups.store_folder() / "1"


def test_copies_in_format_1_still_open(p4enc, format_1):
    [saved] = backups.runs()
    assert saved.header.workspace == ("127.0.0.1:1", "builder", "game")
    assert saved.entries()[2][-4:] == ("//depot/b.int", "binary", "utf16", "7")
    assert (p4enc("fix", "--undo", "a.c", "c.c").status, contents("a.c", "c.c")) == (0, [OLD, NEW])
    run = p4enc("fix", "--undo")
    assert (run.status, "cannot connect" in run.out, "Its type was binary." in run.out) == (2, True, True)


def test_copies_in_a_later_format_are_not_guessed_at(p4enc, format_1):
    (format_1 / "run.json").write_text((format_1 / "run.json").read_text().replace('"format": 1', '"format": 2'))
    run = p4enc("fix", "--undo")
    assert (run.status, "a newer p4enc" in run.err, contents("a.c")) == (2, True, [NEW])


def test_other_files_in_the_store_are_passed_over_and_kept(p4enc):
    make("a.c")
    (backups.store_folder() / "mine").mkdir(parents=True)
    others = [backups.store_folder() / name for name in (".DS_Store", "7", "mine/notes.txt")]
    for other in others:
        other.write_bytes(b"mine")
        os.utime(other, (0, 0))
    assert (p4enc("fix", "--write", "a.c").status, p4enc("fix", "--undo").status) == (0, 0)
    assert (contents("a.c", *others), kept_runs()) == ([OLD, b"mine", b"mine", b"mine"], [1])


def test_a_run_that_is_just_starting_is_not_taken_for_one_that_was_killed(p4enc):
    make("a.c")
    killed_long_ago, starting = (backups.store_folder() / name for name in "12")
    for folder in killed_long_ago, starting:
        folder.mkdir(parents=True)
    os.utime(killed_long_ago, (time.time() - 86400,) * 2)
    p4enc("fix", "--write", "a.c")
    assert (killed_long_ago.exists(), starting.exists()) == (False, True)


def test_the_newest_copies_are_kept_though_the_clock_jumps(p4enc, monkeypatch):
    monkeypatch.setattr(backups, "MAX_BYTES", 1)
    make("a.c")
    with backups.Backup() as backup:
        backup.write(backups.File(b"//depot/a.c", b"text"), "a.c", OLD, NEW, None)
        next_year = time.time() + 365 * 86400
        monkeypatch.setattr(time, "time", lambda: next_year)
    assert (kept_runs(), contents(backups.store_folder() / "1" / "1-saved-a.c")) == ([1], [OLD])


def test_a_run_that_could_write_nothing_is_not_kept(p4enc, mocker):
    make("a.c")
    mocker.patch.object(saving, "has_content", return_value=False)
    assert (p4enc("fix", "--write", "a.c").status, os.listdir(backups.store_folder())) == (2, [])


def test_a_change_of_type_alone_does_not_touch_the_file():
    make("a.c", "b.c")
    os.chmod("a.c", 0o444)
    os.utime("a.c", (0, 0))
    with backups.Backup() as backup:
        backup.write(backups.File(b"//depot/a.c", b"text"), "a.c", OLD, OLD, b"binary")
        backup.write(backups.File(b"//depot/b.c", b"text"), "b.c", OLD, NEW, None)
    recorded = [(each.copy, each.type_before, each.type_after) for each in next(backups.runs()).entries().values()]
    assert (recorded, os.stat("a.c").st_mtime) == ([(None, "text", "binary"), ("2-saved-b.c", None, None)], 0)


def test_a_later_formats_files_are_not_tidied(p4enc, format_1):
    (format_1 / "run.json").write_text((format_1 / "run.json").read_text().replace('"format": 1', '"format": 2'))
    (format_1 / "busy").touch()
    make("b.c")
    assert (p4enc("fix", "--write", "b.c").status, (format_1 / "busy").exists()) == (0, True)


def test_a_failed_write_is_not_tried_again_in_the_workspace(p4enc, mocker):
    make("a.c")
    writes = mocker.patch.object(saving, "write_new", side_effect=OSError(errno.EIO, "Input/output error"))
    assert (p4enc("fix", "--write", "a.c").status, contents("a.c"), writes.call_count) == (2, [OLD], 1)


def test_a_run_remembers_its_workspace():
    make("a.c")
    with backups.Backup() as backup:
        backup.workspace = backups.Workspace("127.0.0.1:1666", "user", "client")
        backup.write(backups.File(b"//depot/a.c", b"text"), "a.c", OLD, NEW, None)
    assert next(backups.runs()).header.workspace == backup.workspace


def test_a_file_outside_perforce_is_saved_with_no_depot_path(p4enc):
    make("a.c")
    p4enc("fix", "--write", "a.c")
    assert [each.depot_path for each in next(backups.runs()).entries().values()] == [None]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No room"), OSError("No room")])
def test_the_reason_that_no_copy_was_saved_is_given(p4enc, mocker, error):
    make("a.c")
    mocker.patch.object(backups, "write_new", side_effect=error)
    run = p4enc("fix", "--write", "a.c")
    assert ("(No room)" in run.out + run.err, contents("a.c")) == (True, [OLD])


def test_a_change_of_type_that_cannot_be_recorded_says_why(mocker):
    make("a.c")
    with backups.Backup() as backup, pytest.raises(backups.CouldNotCheck, match="No room"):
        backup.start()
        mocker.patch.object(backups, "_write_record", side_effect=backups.CouldNotCheck("No room"))
        backup.write(backups.File(b"//depot/a.c", b"text"), "a.c", OLD, OLD, b"binary")


@not_on_windows("there it means that another program has the file open")
def test_a_lack_of_rights_is_not_blamed_on_another_program(p4enc, mocker):
    make("a.c")
    mocker.patch.object(saving, "write_new", side_effect=lambda name, content: Path(name).write_bytes(content))
    mocker.patch.object(os, "replace", side_effect=PermissionError(errno.EACCES, "Permission denied"))
    with pytest.raises(PermissionError):
        saving.replace_content("a.c", OLD, NEW, ".p4enc-1", ".")
    assert (os.listdir(), contents("a.c")) == (["a.c"], [OLD])


def test_a_file_is_replaced_where_files_have_no_owner(monkeypatch):
    make("a.c")
    monkeypatch.delattr(os, "chown", raising=False)
    saving.replace_content("a.c", OLD, NEW, ".p4enc-1", ".")
    assert contents("a.c") == [NEW]


def repaired_in(client, name, new=NEW, new_type=None, opened_in=None):
    make(name)
    with backups.Backup() as backup:
        backup.workspace = backups.Workspace("port", "user", client)
        backup.write(backups.File(b"//depot/" + name.encode(), b"text"), name, OLD, new, new_type, opened_in)
    return next(backups.runs())


@pytest.mark.parametrize(
    ("client", "is_named", "locations", "expected"),
    [
        ("one", True, [], "1"),
        ("one", False, [], "1"),
        ("three", False, [], None),
        ("three", False, ["//depot/a.c"], "1"),
        ("three", False, ["//depot/other/..."], None),
        ("two", True, ["//depot/a.c"], None),
    ],
)
def test_the_last_run_is_that_of_the_workspace_or_the_path(monkeypatch, client, is_named, locations, expected):
    repaired_in("one", "a.c"), repaired_in("two", "b.c")
    os.mkdir("elsewhere")
    monkeypatch.chdir("elsewhere")
    run = undo.last_run(undo.UndoRequest("port", client, is_named, locations))
    assert (run and run.folder.name) == expected


@pytest.mark.parametrize(("format", "is_found"), [(2, False), (1, True)])
def test_a_later_releases_run_in_another_place_is_passed_over(monkeypatch, format, is_found):
    header = repaired_in("one", "a.c").folder / "run.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"format": format, "folder": "elsewhere"}))
    assert bool(undo.last_run(undo.UndoRequest("port", "two", False, ["a.c"]))) == is_found


OPEN = {"action": b"edit", "headType": b"text"}


@pytest.mark.parametrize(
    ("new", "new_type", "status", "content", "reopens", "obstacle"),
    [
        pytest.param(NEW, b"binary", OPEN | {"type": b"binary"}, OLD, 1, "", id="content and type"),
        pytest.param(OLD, b"binary", OPEN | {"type": b"binary"}, OLD, 1, "", id="type alone"),
        pytest.param(NEW, None, OPEN | {"type": b"utf8"}, OLD, 0, "", id="a type that fix did not change"),
        pytest.param(NEW, b"binary", OPEN | {"type": b"text"}, OLD, 0, "", id="a type that is back already"),
        pytest.param(NEW, b"binary", OPEN | {"type": b"utf8"}, NEW, 0, "changed since", id="a third type"),
        pytest.param(OLD, b"binary", {"headType": b"binary"}, OLD, 0, "no longer open", id="a submitted type"),
        pytest.param(NEW, b"binary", {}, NEW, 0, "no longer open", id="an add that was reverted"),
    ],
)
def test_what_is_put_back_in_an_opened_file(new, new_type, status, content, reopens, obstacle):
    server = mock.Mock(folded=lambda path: path if isinstance(path, bytes) else path.encode())
    server.run.return_value = [status | {"depotFile": b"//depot/a.c"}]
    [result] = undo.Undo(repaired_in("one", "a.c", new, new_type), [], server).put_back()
    commands = [call.args[0] for call in server.run.call_args_list]
    assert (contents("a.c"), commands.count("reopen"), result.is_changed) == ([content], reopens, not obstacle)
    assert obstacle in (result.obstacle or "")


@pytest.mark.parametrize(("new_type", "opened_in"), [(b"binary", None), (None, "7")])
def test_with_no_server_a_type_or_an_opened_file_is_not_half_put_back(new_type, opened_in):
    server = mock.Mock(**{"run.side_effect": undo.ServerError("it is down")})
    [result] = undo.Undo(repaired_in("one", "a.c", NEW, new_type, opened_in), [], server).put_back()
    assert (contents("a.c"), result.obstacle, result.has_failed) == ([NEW], "it is down", True)


@pytest.mark.parametrize(("mebibytes", "expected"), [(255, [2, 1]), (257, [2])])
def test_copies_are_kept_up_to_256_mib(mebibytes, expected):
    with open(repaired_in("one", "a.c").folder / "large", "wb") as large:
        large.truncate(mebibytes << 20)
    repaired_in("one", "a.c")
    assert kept_runs() == expected


def test_an_old_run_is_dropped_though_a_record_is_damaged(monkeypatch):
    monkeypatch.setattr(backups, "MAX_RUNS", 1)
    (repaired_in("one", "a.c").folder / "1.json").write_bytes(b"[1]")
    repaired_in("one", "a.c")
    assert kept_runs() == [2]


def test_a_run_that_ended_is_not_locked_by_the_next(mocker):
    repaired_in("one", "a.c")
    held = mocker.spy(backups.FixRun, "held")
    backups.tidy_after_kills()
    assert held.call_count == 0


def test_a_run_outside_any_workspace_is_found_though_a_client_is_named(p4enc):
    make("a.c")
    p4enc("fix", "--write", "a.c")
    assert undo.last_run(undo.UndoRequest("port", "one", True, [])).folder.name == "1"


def test_a_damaged_run_is_not_blamed_on_a_newer_release(p4enc):
    (repaired_in("one", "a.c").folder / "run.json").write_bytes(b"[1]")
    assert "it is damaged" in p4enc("fix", "--undo").err


def test_a_local_name_is_no_depot_path_and_a_depot_path_is_no_local_name(p4enc):
    make("a.c")
    p4enc("fix", "--write", "a.c")
    for location in "*", "//" + Path("a.c").absolute().as_posix().lstrip("/"):
        assert undo.last_run(undo.UndoRequest("port", "one", False, [location])) is None


def test_a_failure_to_put_a_file_back_is_given_in_plain_words(mocker):
    undoing = undo.Undo(repaired_in("one", "a.c"), [], mock.Mock())
    mocker.patch.object(Path, "read_bytes", side_effect=OSError(errno.EIO, "No disk"))
    assert [each.obstacle for each in undoing.put_back()] == ["No disk"]


def test_the_server_is_asked_only_about_the_files_that_were_open():
    make("a.c", "b.c")
    with backups.Backup() as backup:
        backup.write(backups.File(b"//depot/a.c", b"text"), "a.c", OLD, NEW, None)
        backup.write(backups.File(b"//depot/b.c", b"text", local=LocalCopy("b.c", "unix")), "b.c", OLD, NEW, None)
    server = mock.Mock(folded=os.fsencode, **{"run.return_value": [OPEN | {"depotFile": b"//depot/a.c"}]})
    assert [each.is_changed for each in undo.Undo(next(backups.runs()), [], server).put_back()] == [True, True]
    assert server.run.call_args_list == [mock.call("fstat", [b"//depot/a.c"])]
