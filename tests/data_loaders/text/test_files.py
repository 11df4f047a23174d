import bz2
import gzip
import hashlib
import io
import lzma
import os
import subprocess
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_matching, read_network, read_similarity
from data_loaders.ids import numbering
from data_loaders.ids.id_maps import read_id_map
from data_loaders.text import files
from ppialign import InputError, Network

TEXT = "".join(f"p{k} p{k * k % 997}\n" for k in range(2, 900)).encode()


def zipped(*contents, names=("a.txt", "b.txt")):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in zip(names, contents, strict=False):
            archive.writestr(name, content)
    return buffer.getvalue()


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zipped]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compression_is_told_by_content(write, compress, edges):
    assert edges(read_network(write(compress(TEXT), "net"))) == edges(read_network(write(TEXT, "unpacked.gz")))


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("kept", [10, 400, -3])
def test_a_truncated_download_is_an_error(write, compress, kept):
    with pytest.raises(InputError, match="truncated or damaged; download it again"):
        read_network(write(compress(TEXT)[:kept]))


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
def test_a_pipe_is_read_once_and_hashed(compress):
    reading, writing = os.pipe()
    os.write(writing, stored := compress(TEXT))
    os.close(writing)
    with files.checksums() as found:
        assert read_network(f"/dev/fd/{reading}").n_edges > 890
    os.close(reading)
    assert found == {f"/dev/fd/{reading}": (hashlib.sha256(stored).hexdigest(), len(stored))}


def test_standard_input(program):
    run = subprocess.run([program, "convert", "-"], input=gzip.compress(b"b a\n"), capture_output=True, check=True)
    assert run.stdout == b"a\tb\n"


def test_an_archive_of_several_files_needs_a_member(write):
    path = write(zipped("a b", "x y", names=("Mus_musculus.txt", "Homo_sapiens.txt")))
    assert read_network(path, member="homo sapiens").nodes == ("x", "y")
    with pytest.raises(InputError, match=r"2 files \(Mus_musculus.txt, Homo_sapiens.txt\).*--member"):
        read_network(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a b\n".encode("utf-16"), "UTF-16"),
        ("a b\nb c\nc é\n".encode("latin-1"), "line 3: not UTF-8"),
        (zipped("", "", names=("[Content_Types].xml", "xl/workbook.xml")), "save the sheet as CSV"),
    ],
)
def test_what_is_not_text(write, content, message):
    with pytest.raises(InputError, match=message):
        read_network(write(content))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_network(tmp_path / "absent")
    with pytest.raises(InputError, match="is a directory"):
        read_network(tmp_path)


@pytest.mark.parametrize(
    ("module", "limit", "content", "message"),
    [
        (files, "MAX_LINE", b"a b\n" + b"c" * 5000, "line 2: longer than the limit"),
        (files, "SMALL_FILE", gzip.compress(b"a b\n" * 10**6), "expands past the limit"),
        (files, "SMALL_FILE", zipped(b"a b\n" * 10**6), "expands past the limit"),
        (files, "MAX_BYTES", TEXT, "larger than the limit"),
        (numbering, "MAX_ROWS", TEXT, "limit of 500 rows"),
        (numbering, "MAX_IDS", TEXT, "limit of 500 distinct ids"),
    ],
    ids=["line", "gzip bomb", "zip bomb", "bytes", "rows", "ids"],
)
def test_limits(write, monkeypatch, module, limit, content, message):
    monkeypatch.setattr(module, limit, 500)
    with pytest.raises(InputError, match=message):
        read_network(write(content))


@pytest.mark.parametrize(
    ("content", "read", "options", "message"),
    [
        (b"\x1f", read_similarity, {}, "binary"),
        (b"a,b,c\n,,#,\nd", read_network, {}, "expected"),
        (b"one\ntwo", read_network, {"format": "string", "header": True}, "expected 3 columns"),
        (b'a, "b",-', read_network, {"columns": "1,2,3"}, "expected a finite score"),
        (zipped("a b")[:-6] + b"\xff\0\0\0\0\0", read_network, {}, "damaged"),
    ],
)
def test_what_fuzzing_found(write, content, read, options, message):
    with pytest.raises(InputError, match=message):
        read(write(content), **options)


WORDS = [
    "a",
    "b",
    "x",
    "1",
    "-1",
    "0,5",
    "nan",
    "1e999",
    '"',
    "#",
    "\t",
    " ",
    ",",
    ";",
    "|",
    "\n",
    "\n",
    "\r",
    "é",
    "[",
]
WORDS += ["protein1", "protein2", "combined_score", "confidence", "graph [", "]", "LEDA.GRAPH\n", "<graphml>", "\x0b"]


@given(st.lists(st.sampled_from(WORDS), max_size=25).map("".join))
def test_any_text_gives_a_result_or_one_line(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    networks = Network.from_edges([("a", "b")]), Network.from_edges([("x", "1")])
    for read in read_network, read_similarity, read_id_map, lambda path: read_matching(path, *networks):
        try:
            assert read(path) is not None
        except InputError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)
