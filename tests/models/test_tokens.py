import gzip
import threading

import pytest
from tiktoken_ext import openai_public

from planner_exec.models import tokens, vocabulary
from support import LAB_PLANS, play


@pytest.fixture
def afresh():
    caches = vocabulary.encoding, tokens.count, tokens.count_message
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


def test_the_installed_vocabulary_is_used_without_a_download(afresh, monkeypatch):
    monkeypatch.setattr("tiktoken.get_encoding", lambda name: None)
    assert vocabulary.encoding().encode("hello world") == [24912, 2375]


def test_the_installed_vocabulary_is_defined_as_tiktoken_defines_it(afresh, monkeypatch):
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda _, expected_hash: expected_hash)
    monkeypatch.setattr("tiktoken.Encoding", lambda name, **parts: {"name": name, **parts})
    ours = vocabulary.encoding() | {"mergeable_ranks": vocabulary._SHA256}
    assert ours == openai_public.o200k_base()


def test_awkward_text_is_counted():
    assert tokens.count("<|endoftext|>") > 1
    assert tokens.count(" " * 1_000_000) > 1000
    assert tokens.count("\ud800") >= 1


def test_a_tampered_copy_gives_way_to_tiktokens_own(afresh, monkeypatch, tmp_path):
    copy = tmp_path / "vocabulary.gz"
    copy.write_bytes(gzip.compress(b"YQ== 0\n"))
    monkeypatch.setattr(vocabulary, "installed_copy", lambda: copy)
    monkeypatch.setattr("tiktoken.get_encoding", lambda name: f"tiktoken's {name}")
    assert vocabulary.encoding() == "tiktoken's o200k_base"


def test_a_download_that_hangs_gives_way_to_a_marked_estimate(afresh, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(vocabulary, "installed_copy", lambda: None)
    monkeypatch.setattr(vocabulary, "DOWNLOAD_SECONDS", 0.01)
    monkeypatch.setattr("tiktoken.get_encoding", lambda name: release.wait())
    run = play("lab", *LAB_PLANS)
    release.set()
    assert (run.won, run.usage.counted_by) == (True, "estimate")
    assert "Tokens are estimates" in run._repr_html_()
    assert (tokens.count("abcd" * 5), tokens.count("鍵" * 20)) == (5, 20)
