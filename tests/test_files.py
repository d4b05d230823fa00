import pytest

from minefleet import BadInput
from minefleet.files import read_json, read_text, read_toml, write_private


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_is_read_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "notes.toml"
    path.write_text('a = "铁矿"\nb = "é"\n', encoding=encoding, newline=newline)
    assert read_toml(path) == {"a": "铁矿", "b": "é"}


@pytest.mark.parametrize("encoding", ["gbk", "utf-16-le"])
def test_an_encoding_that_would_have_to_be_guessed_is_refused(tmp_path, encoding):
    path = tmp_path / "notes.toml"
    path.write_text('a = "铁矿"', encoding=encoding)
    with pytest.raises(BadInput, match="Save it as UTF-8"):
        read_text(path)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_json, '{"a": 1,\n}', "Delete the comma"),
        (read_json, "// jobs\n{}", "line 1.*A comment is not allowed there"),
        (read_json, "```json\n{}\n```", "Delete the ``` lines"),
        (read_json, '{"a"：1}', "Replace the fullwidth colon"),
        (read_json, '{"a": ', "line 1, column 7.*Fix that line"),
        (read_json, '{"a": 1, "a": 2}', "'a' is given twice"),
        (read_json, "[" * 100_000, "nests too deeply"),
        (read_toml, "a = 1\nb =\u00a02", "line 2.*Replace the no-break space"),
        (read_toml, "a = “b”", "Replace the left double quotation mark"),
        (read_toml, "a = [", "invalid TOML"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_syntax_error_names_its_place_and_its_cause(tmp_path, read, text, message):
    path = tmp_path / "broken"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=message):
        read(path)


def test_a_private_file_is_for_its_owner_alone(tmp_path):
    write_private(tmp_path / "secret", "hunter2")
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [
        ("secret", 0o600)
    ]
