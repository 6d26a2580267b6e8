"""`lorem sources`."""

from pathlib import Path


def test_sources_are_listed_and_erased_from_the_disk(lorem, tmp_path):
    Path("a.txt").write_text("Zebras graze.")
    Path("b\x1b[2J.txt").write_text("Yaks sleep late.")
    lorem("train", "a.txt", "b\x1b[2J.txt", "--channel", 7)
    assert lorem("sources", "--channel", 7).out == "#1 a.txt: 2 words\n#2 b?[2J.txt: 3 words\n"
    assert "no sources" in lorem("sources", "--channel", 8).err

    def on_disk():
        return b"".join(path.read_bytes() for path in (tmp_path / "data").glob("lorem.db*"))

    for channel, numbers in ((8, [1]), (7, [1, 99])):
        refusal = lorem("sources", "--channel", channel, "--remove", *numbers)
        assert refusal.status == 1 and "nothing was erased" in refusal.err
    assert b"Zebras" in on_disk()
    assert lorem("sources", "--channel", 7, "--remove", "#1").out == "Erased #1 a.txt: 2 words\n"
    assert b"Zebras" not in on_disk()
    assert lorem("say", "zebras", "--channel", 7).status == 1
    assert lorem("say", "yaks", 3, "--order", 2, "--channel", 7).out == "Yaks sleep late.\n"
