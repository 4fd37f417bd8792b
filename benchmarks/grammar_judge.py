"""The share of lines that a neural judge takes for acceptable English. It needs torch and transformers.

    grammar_judge.py train COLA JUDGE     fine-tunes roberta-base on the corpus in COLA, and saves it in JUDGE
    grammar_judge.py score JUDGE FILE...

COLA is the Corpus of Linguistic Acceptability (Warstadt, Singh and Bowman 2019). The judge passes some faults, fails
some good sentences, and passes nearly all German, so read the lines too. Nothing in flashgram is fitted to it.
"""

import sys
from pathlib import Path

import torch
from torch.utils.data import DataLoader
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

BASE = "FacebookAI/roberta-base"
EPOCHS, BATCH, LEARNING_RATE, MOST_TOKENS = 2, 32, 4e-5, 64
LABEL_WEIGHTS = torch.tensor([2.0, 1.0])  # the corpus has twice as many good sentences as bad ones

tokenizer = AutoTokenizer.from_pretrained(BASE)


def logits(judge, lines):
    inputs = tokenizer(list(lines), padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
    return judge(**inputs).logits


def accepted(judge, lines):
    with torch.inference_mode():
        return torch.cat([logits(judge.eval(), batch).argmax(-1) for batch in DataLoader(lines, BATCH)]).tolist()


def examples(path):
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [(sentence, int(label)) for _, label, _, sentence in rows]


def train(cola, folder):
    torch.manual_seed(1)
    judge = AutoModelForSequenceClassification.from_pretrained(BASE).train()
    batches = DataLoader(examples(Path(cola, "in_domain_train.tsv")), BATCH, shuffle=True)
    optimizer = torch.optim.AdamW(judge.parameters(), LEARNING_RATE)
    steps = EPOCHS * len(batches)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    for _ in range(EPOCHS):
        for lines, labels in batches:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(logits(judge, lines), labels, LABEL_WEIGHTS).backward()
            optimizer.step()
            schedule.step()
    judge.save_pretrained(folder)
    held_out = examples(Path(cola, "in_domain_dev.tsv"))
    verdicts = accepted(judge, [line for line, _ in held_out])
    right = sum(verdict == label for verdict, (_, label) in zip(verdicts, held_out, strict=True))
    print(f"Right on {right / len(held_out):.0%} of the development set.")


def score(folder, *files):
    judge = AutoModelForSequenceClassification.from_pretrained(folder)
    for file in files:
        lines = Path(file).read_text("utf-8").splitlines()
        print(f"{file}: {sum(accepted(judge, lines)) / len(lines):.1%} acceptable", flush=True)


if __name__ == "__main__":
    {"train": train, "score": score}[sys.argv[1]](*sys.argv[2:])
