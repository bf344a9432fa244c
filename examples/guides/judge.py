"""Asks a chat completions API about the row on standard input, and prints 1, 0 or null."""

import json
import os
import sys
import urllib.request

QUESTION = (
    "The user's message is a support ticket, as JSON. Must it be escalated? Reply with one word: yes, no or unsure."
)
LABELS = {"yes": 1, "no": 0, "unsure": None}

body = {
    "model": os.environ["JUDGE_MODEL"],
    "messages": [{"role": "system", "content": QUESTION}, {"role": "user", "content": sys.stdin.read()}],
}
headers = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ['JUDGE_KEY']}"}
request = urllib.request.Request(os.environ["JUDGE_URL"], json.dumps(body).encode(), headers)
with urllib.request.urlopen(request, timeout=100) as response:
    reply = json.load(response)["choices"][0]["message"]["content"]

word = reply.strip().strip(".").lower()
if word not in LABELS:
    # A non-zero exit is retried, and is never taken for a label.
    sys.exit(f"The judge replied {reply!r}")
print(json.dumps(LABELS[word]))
