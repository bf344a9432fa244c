"""Writes the two made-up tables that the guides use."""
import csv
import random

random.seed(1)


def write(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)


def pair(number):
    is_match = random.random() < 0.02
    score = random.betavariate(9, 2) if is_match else random.betavariate(2, 9)
    return {"pair_id": number, "score": round(score, 4), "match": "yes" if is_match else "no"}


def ticket(number):
    plan, hours = random.choice(["free", "team", "enterprise"]), round(random.expovariate(1 / 20), 1)
    is_urgent = (hours > (4 if plan == "enterprise" else 48)) != (random.random() < 0.03)
    text = "Our whole site is down" if is_urgent else "How do I change my picture"
    return {"ticket_id": number, "plan": plan, "hours_open": hours, "text": f"{text} (ticket {number})"}


write("pairs.csv", [pair(number) for number in range(50_000)])
write("tickets.csv", [ticket(number) for number in range(20_000)])
