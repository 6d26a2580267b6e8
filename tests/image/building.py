"""Building the image without a Docker engine or an image registry. Needs root on Debian."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from tests.image.conftest import ROOT, output

CACHE = user_cache_path("lorem-bot-tests")
SUITE = "trixie"  # that of the Dockerfile's default base
PYTHON = (ROOT / ".python-version").read_text().strip()


def tool(name, cure):
    return shutil.which(name) or pytest.fail(f"{name} is needed: {cure}", pytrace=False)


def buildah_in(storage):
    """The command line of a buildah that keeps everything in one folder."""
    if os.geteuid():
        pytest.fail("buildah's chroot isolation and debootstrap need root", pytrace=False)
    program = tool("buildah", "apt-get install buildah")
    places = ("--root", storage / "root", "--runroot", storage / "run")
    return ("env", "BUILDAH_ISOLATION=chroot", program, "--storage-driver", "vfs", *places)


def conda_forge(package, prefix, *options):
    micromamba = tool("micromamba", f"it installs {package} from conda-forge")
    output(micromamba, "create", "-y", "-p", prefix, *options, "-c", "conda-forge", package)


def compose():
    cached = CACHE / "compose" / "bin" / "docker-compose"
    if not cached.exists():
        conda_forge("docker-compose", cached.parents[1])
    return cached


def debian():
    """A minimal Debian from this machine's mirror, with our Python. It is made once, then kept."""
    folder, partial = CACHE / f"{SUITE}-{PYTHON}", CACHE / f"{SUITE}.partial"
    if not folder.exists():
        mirrors = output(
            "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"
        ).split()
        assert mirrors, "apt knows no Debian mirror: run apt-get update"
        shutil.rmtree(partial, ignore_errors=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        debootstrap = tool("debootstrap", "apt-get install debootstrap")
        packages = "--include=ca-certificates"
        output(debootstrap, "--variant=minbase", packages, SUITE, partial, mirrors[0])
        output("chroot", partial, "apt-get", "clean")
        inside = ("--always-copy", "--relocate-prefix", "/opt/python")
        conda_forge(f"python={PYTHON}", partial / "opt" / "python", *inside)
        partial.rename(folder)
    return folder


def pip_volumes(folder):
    """Mounts that give the build this machine's index and certificates, and leave no trace."""
    listed = output(sys.executable, "-m", "pip", "config", "list")
    found = dict(re.findall(r"^[^.]+\.(index-url|cert)='(.*)'$", listed, re.MULTILINE))
    lines = "".join(f"{name} = {value}\n" for name, value in found.items())
    (folder / "pip.conf").write_text(f"[global]\n{lines}")
    volumes = [f"--volume={folder / 'pip.conf'}:/etc/pip.conf:ro"]
    if "cert" in found:
        volumes.append(f"--volume={Path(found['cert']).resolve()}:{found['cert']}:ro")
    return volumes


def build(buildah, context, scratch, name):
    empty = output(*buildah, "from", "scratch")
    output("cp", "-a", f"{debian()}/.", output(*buildah, "mount", empty))
    output(*buildah, "config", "--env", "PATH=/opt/python/bin:/usr/sbin:/usr/bin", empty)
    output(*buildah, "commit", "--rm", empty, "base")
    options = ("--pull-never", "--build-arg", "BASE=base", *pip_volumes(scratch))
    output(*buildah, "build", *options, "--tag", name, context)
