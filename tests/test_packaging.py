"""The tarball, installation and removal, the Debian package, and what configure refuses."""

import os
import re
import shutil
import tarfile

import pytest

from support import ROOT, parse_folded, run

CLIENT = """
#include <valgrind/flamegrind.h>
#include <stdlib.h>
int main(void) { void *volatile block = malloc(4321); free(block); return 0; }
"""
DEVELOPMENT_PROGRAMS = ["aclocal", "aclocal-1.16", "autoconf", "autoheader", "automake",
                        "automake-1.16", "autoreconf", "node", "npm", "perl", "python", "python3"]


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")
            if path.is_symlink() or not path.is_dir()}


def hardening_flags():
    environment = dict(os.environ, DEB_BUILD_MAINT_OPTIONS="hardening=+all")
    return [
        f"{name}=" + run(["dpkg-buildflags", "--get", name], env=environment).stdout.strip()
        for name in ("CFLAGS", "CPPFLAGS", "LDFLAGS")
    ]


def without_development_programs(folder):
    """An environment in which autotools, node, Perl and Python fail."""
    folder.mkdir()
    for name in DEVELOPMENT_PROGRAMS:
        (folder / name).symlink_to(shutil.which("false"))
    return dict(os.environ, PATH=f"{folder}:{os.environ['PATH']}")


def assert_profiles(build, tool_folder, include_folder, folder):
    """Builds a client of the installed header, and finds its allocation with the tool."""
    (folder / "client.c").write_text(CLIENT)
    run(["gcc", "-no-pie", "-I", include_folder, "client.c", "-o", "client"], cwd=folder)
    build.run_tool("--flamegrind-out-file=client.profile", "./client", cwd=folder,
                   env={"VALGRIND_LIB": str(tool_folder)})
    stacks = parse_folded((folder / "client.profile.alloc.folded").read_text())
    assert [size for stack, size in stacks.items() if stack.endswith(";main;malloc")] == [4321]


def make_tarball(folder, *arguments):
    folder.mkdir()
    run([ROOT / "configure"], cwd=folder)
    run(["make", *arguments], cwd=folder, timeout=1200)
    (tarball,) = folder.glob("flamegrind-*.tar.gz")
    return tarball


@pytest.mark.slow
@pytest.mark.thorough
def test_the_tarball_passes_distcheck(tmp_path):
    flags = "DISTCHECK_CONFIGURE_FLAGS=--enable-werror --disable-x86 CFLAGS=-O0"
    assert tarfile.is_tarfile(make_tarball(tmp_path / "dist", "distcheck", flags))


@pytest.mark.slow
def test_the_tarball_installs_with_clang(build, tmp_path):
    source, objects, prefix = tmp_path / "source", tmp_path / "objects", tmp_path / "prefix"
    tarball = make_tarball(tmp_path / "dist", "dist")
    with tarfile.open(tarball) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"COPYING", "README.md", "docs/reference.md", "scripts/test", "tests/conftest.py",
            ".clang-format", "tests/cases/burn.h"} <= names
    assert [name for name in names if "node_modules" in name or name.endswith(".pyc")] == []

    source.mkdir()
    objects.mkdir()
    run(["tar", "-xf", tarball, "-C", source, "--strip-components=1"])
    options = {"cwd": objects, "env": without_development_programs(tmp_path / "path")}
    run([source / "configure", f"--prefix={prefix}", "--enable-werror", "--disable-x86",
         "CC=clang", *hardening_flags()], **options)
    run(["make", "install"], timeout=1200, **options)
    installed = files_under(prefix)
    assert {"bin/flamegrind", "share/man/man1/flamegrind.1", "include/valgrind/flamegrind.h",
            "share/bash-completion/completions/flamegrind"} <= installed

    run(["make", "install", f"DESTDIR={tmp_path}/stage"], **options)
    assert files_under(tmp_path / "stage") == {f"{prefix}/{name}"[1:] for name in installed}
    run(["make", "uninstall", f"DESTDIR={tmp_path}/stage"], **options)
    assert files_under(tmp_path / "stage") == set()

    shutil.rmtree(source)
    shutil.rmtree(objects)
    tool_folder = run([prefix / "bin/flamegrind", "--valgrind-lib"]).stdout.strip()
    assert tool_folder == f"{prefix}/libexec/flamegrind"
    assert_profiles(build, tool_folder, prefix / "include", tmp_path)
    run([prefix / "bin/flamegrind", "run", "-o", "page.html", "./client"], cwd=tmp_path)
    assert "<canvas" in (tmp_path / "page.html").read_text()
    other_tool = build.run_tool("./client", tool="memcheck", cwd=tmp_path,
                                env={"VALGRIND_LIB": tool_folder})
    assert "4,321 bytes allocated" in other_tool.stderr


@pytest.mark.slow
def test_the_debian_package_adds_the_tool_to_valgrind_and_goes_without_trace(build, tmp_path):
    """It is installed into a folder that stands for the system, with Valgrind's files in it.

    No optimisation: that is quicker, and a kind of build worth trying.
    """
    made = run([ROOT / "scripts/make-deb", tmp_path / "deb", "--disable-x86"], timeout=1200,
               env=dict(os.environ, DEB_BUILD_OPTIONS="noopt"))
    package = made.stdout.strip()
    assert "valgrind (>= " in run(["dpkg-deb", "--field", package, "Depends"]).stdout

    system, database = tmp_path / "system", tmp_path / "database"
    own_folder = build.setting("FG_VALGRIND_TOOL_DIR")
    tool_folder = system / own_folder[1:]
    tool_folder.mkdir(parents=True)
    for name in os.listdir(own_folder):
        if not name.startswith("flamegrind-"):
            (tool_folder / name).symlink_to(f"{own_folder}/{name}")
    before = set(system.rglob("*"))

    database.mkdir()
    dpkg = ["dpkg", f"--instdir={system}", f"--admindir={database}", "--log=/dev/null",
            "--force-depends,not-root,bad-path"]
    run([*dpkg, "--install", package])
    assert_profiles(build, tool_folder, system / "usr/include", tmp_path)
    assert "BIND_NOW" in run(["readelf", "-d", system / "usr/bin/flamegrind"]).stdout
    run([*dpkg, "--remove", "flamegrind"])
    assert set(system.rglob("*")) == before


@pytest.mark.parametrize("arguments, linked", [([], True), (["--prefix=/opt/f"], False)])
def test_only_a_default_installation_touches_valgrinds_folder(build, tmp_path, arguments, linked):
    run([ROOT / "configure", "--disable-x86", *arguments], cwd=tmp_path)
    destination = f"DESTDIR={tmp_path}/stage"
    link = tmp_path / f"stage{build.setting('FG_VALGRIND_TOOL_DIR')}/flamegrind-{build.platform}"
    run(["make", "install-exec-hook", destination], cwd=tmp_path)
    assert link.is_symlink() == linked
    run(["make", "uninstall-hook", destination], cwd=tmp_path)
    assert files_under(tmp_path / "stage") == set()


def test_the_installed_manual_has_no_dead_link_and_leaves_no_folder(tmp_path):
    run([ROOT / "configure", "--disable-x86", f"--prefix={tmp_path}/prefix"], cwd=tmp_path)
    run(["make", "install-nobase_docDATA"], cwd=tmp_path)
    manual = tmp_path / "prefix/share/doc/flamegrind"
    targets = {page.parent / link for page in manual.rglob("*.md")
               for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())}
    assert manual / "docs/tutorial.md" in targets
    assert [target for target in targets if not target.exists()] == []
    run(["make", "-j1", "uninstall-nobase_docDATA", "uninstall-hook"], cwd=tmp_path)
    assert not manual.exists()


@pytest.mark.parametrize("arguments, message", [
    (["--host=riscv64-linux-gnu"], "runs on Linux on amd64, x86 and arm64, not on riscv64"),
    (["--host=x86_64-freebsd13"], "runs on Linux on amd64, x86 and arm64, not on x86_64"),
    (["PKG_CONFIG_LIBDIR=/nonexistent"], "cannot find Valgrind: install the package valgrind"),
    (["ac_cv_header_zlib_h=no"], "install the package zlib1g-dev"),
    (["--prefix=/opt/my tools"], "a space or a colon (/opt/my tools/libexec/flamegrind)"),
])
def test_configure_names_what_it_refuses(tmp_path, arguments, message):
    assert message in run([ROOT / "configure", *arguments], cwd=tmp_path, status=1).stderr
