"""On Windows the store is private through access lists, read back here with pywin32."""

import pytest

from petmemory_gui import Kind, MemoryStore

win32security = pytest.importorskip("win32security", reason="Access lists exist only on Windows.")
win32api = pytest.importorskip("win32api")

DACL = win32security.DACL_SECURITY_INFORMATION
SYSTEM, EVERYONE = "S-1-5-18", "S-1-1-0"


def this_user():
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    return win32security.ConvertSidToStringSid(user)


def allowed(path):
    rules = win32security.GetFileSecurity(str(path), DACL).GetSecurityDescriptorDacl()
    entries = [rules.GetAce(index) for index in range(rules.GetAceCount())]
    return {
        win32security.ConvertSidToStringSid(who)
        for (kind, _), _, who in entries
        if kind == win32security.ACCESS_ALLOWED_ACE_TYPE
    }


def open_to_everyone(path):
    rules = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor("D:P(A;OICI;FA;;;WD)", 1)
    win32security.SetFileSecurity(str(path), DACL, rules)
    assert EVERYONE in allowed(path)


def test_a_new_store_does_not_inherit_an_open_parent(tmp_path):
    open_to_everyone(tmp_path)
    with MemoryStore.open(tmp_path / "기억") as store:
        store.remember(Kind.PREFERENCE, "Likes tea")
    assert allowed(tmp_path / "기억") == {this_user(), SYSTEM}


def test_a_store_that_was_open_to_everyone_is_closed_file_by_file(tmp_path):
    with MemoryStore.open(tmp_path) as store:
        store.remember(Kind.PREFERENCE, "Likes tea")
    paths = [tmp_path, *tmp_path.glob("memory.*")]
    assert len(paths) > 2
    for path in paths:
        open_to_everyone(path)
    with MemoryStore.open(tmp_path) as store:
        assert [version.text for version in store.query()] == ["Likes tea"]
    for path in paths:
        assert allowed(path) == {this_user(), SYSTEM}, path
