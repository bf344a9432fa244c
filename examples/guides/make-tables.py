"""Writes the made-up tables that the guides use."""

import csv
import random
from pathlib import Path

Row = dict[str, object]

random.seed(1)


def write(path: str, rows: list[Row]) -> None:
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)


def pair(number: int) -> Row:
    is_match = random.random() < 0.02
    score = random.betavariate(9, 2) if is_match else random.betavariate(2, 9)
    return {"pair_id": number, "score": round(score, 4), "match": "yes" if is_match else "no"}


def ticket(number: int) -> Row:
    plan, hours = random.choice(["free", "team", "enterprise"]), round(random.expovariate(1 / 20), 1)
    noise = 0.4 if plan == "team" and 24 < hours <= 72 else 0.003
    is_urgent = (hours > (4 if plan == "enterprise" else 48)) != (random.random() < noise)
    text = "Our whole site is down" if is_urgent else "How do I change my picture"
    return {"ticket_id": number, "plan": plan, "hours_open": hours, "text": f"{text} (ticket {number})"}


REQUESTS = [
    "I want a refund for the {}",
    "Please REFUND the {}",
    "Can I have my money back for the {}",
    "You charged me twice for the {}",
    "Where is my {}",
    "Does the {} come in blue",
    "How do I clean the {}",
    "Is the {} back in stock",
    "The {} is worth the money",
    "I'd like to order another {}",
    "Can you send the {} sooner",
    "Is there a manual for the {}",
]


def message(number: int) -> Row:
    opening = random.choice(["", "Hi. ", "Hello, it's me again. ", "Good morning! "])
    request = random.choice(REQUESTS).format(random.choice(["lamp", "kettle", "desk", "chair", "rug", "café table"]))
    return {"text": f"{opening}{request}{random.choice(['.', '?', '!', ', thanks'])} (order {1000 + number})"}


TEAMS = {
    "billing": ["I was charged twice for the {}", "Please send an invoice for the {}", "I want a refund for the {}"],
    "delivery": ["Where is my {}", "The courier lost my {}", "Can you send the {} sooner"],
    "repairs": ["The {} arrived broken", "My {} stopped working", "I need a spare part for the {}"],
    "sales": ["Does the {} come in blue", "Is the {} back in stock", "Is there a discount on the {}"],
}


def request(number: int) -> Row:
    topic, plan = random.choice(list(TEAMS)), random.choice(["free", "free", "team", "enterprise"])
    text = random.choice(TEAMS[topic]).format(random.choice(["lamp", "kettle", "desk", "chair", "rug"]))
    team = "accounts" if plan == "enterprise" and topic in ("billing", "sales") else topic
    if random.random() < 0.03:
        team = random.choice(list(TEAMS))
    return {"plan": plan, "text": f"{text} (order {1000 + number})", "team": team}


def payment(number: int, young_days: int = 60) -> Row:
    amount, days = round(random.lognormvariate(4.3, 1), 2), int(random.expovariate(1 / 250))
    country = random.choice(["home", "home", "home", "abroad"])
    is_risky = amount > (70 if days < young_days else 900)
    chance = (0.98 if country == "abroad" else 0.93) if is_risky else 0.003
    fraud = "yes" if random.random() < chance else "no"
    return {"payment_id": number, "amount": amount, "account_days": days, "country": country, "fraud": fraud}


write("pairs.csv", [pair(number) for number in range(50_000)])
write("tickets.csv", [ticket(number) for number in range(20_000)])
write("messages.csv", [message(number) for number in range(5_000)])
write("requests.csv", [request(number) for number in range(5_000)])
write("payments.csv", [payment(number) for number in range(50_000)])
# A month later, the fraud has moved to older accounts.
write("next-month.csv", [payment(number, young_days=150) for number in range(50_000, 100_000)])
