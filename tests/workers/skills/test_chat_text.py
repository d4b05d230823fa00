from hypothesis import given
from hypothesis import strategies as st

from minefleet.workers.skills.chat_text import chat_lines

AWKWARD = st.sampled_from(["/op x", "\n", "\r", " ", "\u2028", "§c", "\x7f", "x" * 255, "😀" * 130])


@given(st.lists(AWKWARD | st.text()).map("".join))
def test_every_line_is_plain_chat_that_a_server_accepts(message):
    for line in chat_lines(message):
        assert line == line.strip() != ""
        assert not line.startswith("/")
        assert len(line.encode("utf-16-le")) <= 512
        assert not any(character < " " or character in "§\x7f" for character in line)


@given(st.lists(st.text("ab汉😀", min_size=1, max_size=60), max_size=40))
def test_a_long_line_is_split_between_words_and_loses_none(words):
    assert " ".join(chat_lines(" ".join(words))).split() == words
