"""The project as pip installs it, away from the checkout."""

import os
import sys

import pytest

from tests.image.conftest import output

PIP = (sys.executable, "-m", "pip")


def wheel(checkout, folder):
    output(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, checkout)
    [built] = folder.glob("*.whl")
    return built


def git_url(checkout, folder):
    git = ("git", f"--git-dir={folder / 'lorem.git'}", "-c", "user.name=t", "-c", "user.email=t@t")
    output(*git, "init", "--bare")
    output(*git, f"--work-tree={checkout}", "add", "--all")
    output(*git, f"--work-tree={checkout}", "commit", "--message", "All")
    return f"git+{(folder / 'lorem.git').as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_has_its_corpora_and_migrations(source, checkout, tmp_path):
    output(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    install = (*PIP, "--python", programs / "python", "install", "--no-compile")
    output(*install, "--require-hashes", "--requirement", checkout / "requirements.txt")
    output(*install, "--no-deps", source(checkout, tmp_path))

    env = {"PATH": os.environ["PATH"], "LOREM_DATA_DIR": str(tmp_path / "data")}

    def lorem(*arguments):
        return output(programs / "lorem", *arguments, cwd=tmp_path, env=env)

    for corpus in ("knight", "office", "banter"):
        assert len(lorem("say", "the", "30", "--corpus", corpus).split()) == 30
    assert lorem("say", "Lorem ipsum", "5", "--corpus", "lorem").startswith("Lorem ipsum")
    assert "don-quixote" in lorem("corpora")
    (tmp_path / "a.txt").write_text("Zebras graze at dawn.")
    lorem("train", "a.txt", "--channel", "1")
    assert lorem("say", "zebras", "4", "--order", "2", "--channel", "1") == "Zebras graze at dawn."
    lorem("matrix", "--text", "a кот a", "--plot", "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    program = "from bot import Chain; print(Chain.from_corpus('knight').say('the', 30))"
    assert len(output(programs / "python", "-c", program, cwd=tmp_path, env=env).split()) == 30
    assert list(tmp_path.glob("venv/lib/*/site-packages/bot/py.typed"))
