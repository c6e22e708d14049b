"""Invented chats in each format that holds messages, and a table of facts, for the import's benchmark."""

import json
import random
import uuid
from datetime import UTC, datetime
from itertools import accumulate, count

_MESSAGES_IN_A_CHAT = 20
_LOG_CHATS = 50  # a role-play or a log runs on for far longer than a chat with an assistant


def write_export(folder, megabytes, korean=False, short=False, format_name="chatgpt"):
    """Writes `export/`, and the same texts one a line in `texts`.

    Prompts have about 20 words and replies about 120 (`short`: 20), with Zipf's word frequencies.
    """
    chance = random.Random(1)
    letters = [chr(0xAC00 + 28 * n) for n in range(399)] if korean else "abcdefghijklmnopqrstuvwxyz"
    lengths = (1, 4) if korean else (2, 9)
    words = ["".join(chance.choices(letters, k=chance.randint(*lengths))) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    clock, spell = count(1_700_000_000, 30), FORMATS[format_name]
    is_one_file = format_name in ("chatgpt", "claude")
    export = folder / "export"
    export.mkdir()

    def said(number):
        length = chance.randint(20, 220) if number % 2 and not short else chance.randint(3, 37)
        text = " ".join(chance.choices(words, cum_weights=weights, k=length))
        texts.write(text + "\n")
        return str(uuid.UUID(int=chance.getrandbits(128))), number % 2 == 0, next(clock), text

    written = 0
    with (folder / "texts").open("w") as texts:
        while written < megabytes * 10**6:
            chat = [
                said(number) for number in range(_MESSAGES_IN_A_CHAT * (1 if is_one_file else _LOG_CHATS))
            ]
            with (export / ("conversations.json" if is_one_file else chat[0][0])).open("a") as file:
                opening = ("," if written else "[") if is_one_file else ""
                written += file.write(opening + spell(chat))
                file.write("]" if is_one_file and written >= megabytes * 10**6 else "")


def _iso(at):
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def _chatgpt(chat):
    parent, mapping = None, {}
    for key, is_user, at, text in chat:
        message = {
            "id": key,
            "author": {"role": "user" if is_user else "assistant", "name": None, "metadata": {}},
            "create_time": float(at),
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "metadata": {"model_slug": "model"},
            "recipient": "all",
        }
        mapping[key], parent = {"id": key, "parent": parent, "message": message}, key
    return json.dumps(
        {"id": key, "title": "A chat", "create_time": at, "current_node": key, "mapping": mapping}
    )


def _claude(chat):
    parents = ["00000000-0000-4000-8000-000000000000", *(key for key, *_ in chat)]
    messages = [
        {
            "uuid": key,
            "text": text,
            "content": [{"type": "text", "text": text}],
            "sender": "human" if is_user else "assistant",
            "created_at": _iso(at),
            "attachments": [],
            "files": [],
            "parent_message_uuid": parent,
        }
        for (key, is_user, at, text), parent in zip(chat, parents, strict=False)
    ]
    heading = {"uuid": chat[0][0], "name": "A chat", "created_at": _iso(chat[0][2]), "account": {"uuid": "a"}}
    return json.dumps(heading | {"chat_messages": messages})


def _sillytavern(chat):
    lines = [{"chat_metadata": {"integrity": chat[0][0]}}]
    for _, is_user, at, text in chat:
        name = "Mira" if is_user else "Mochi"
        lines.append({"name": name, "is_user": is_user, "send_date": _iso(at), "mes": text, "extra": {}})
    return "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)


def _vtuber(chat):
    lines = [
        {"role": "human" if is_user else "ai", "timestamp": _iso(at)[:19], "content": text}
        for _, is_user, at, text in chat
    ]
    return json.dumps(lines, ensure_ascii=False, indent=2)


def _messages(chat):
    lines = [
        {"role": "user" if is_user else "assistant", "content": text, "timestamp": at}
        for _, is_user, at, text in chat
    ]
    return json.dumps(lines, ensure_ascii=False)


def _csv(chat):
    return "text,valid_from\n" + "".join(f"{text},{_iso(at)[:10]}\n" for _, _, at, text in chat)


FORMATS = {
    "chatgpt": _chatgpt,
    "claude": _claude,
    "sillytavern": _sillytavern,
    "vtuber": _vtuber,
    "messages": _messages,
    "csv": _csv,
}
