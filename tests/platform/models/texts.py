"""Text that the export was neither tuned nor checked on."""

PASSAGES = [
    "Net operating income was $1,204,000 in the trailing twelve months.",
    "Rent is due on the first day of each month, and a late fee of 5% applies after ten days.",
    "The company had 8,400 employees in 14 countries at the end of 2022.",
    "Roof",
    "Either party may renew for two further terms of five years each. " * 3
    + "The security deposit is $48,000 and earns no interest.",
    "Der Mietvertrag läuft bis März 2031. 租金每月支付。",
    # Longer than any of the models reads.
    "The warehouse has twelve loading docks and a fenced yard. " * 70,
]

# Each with the passage that answers it, and the answer.
QUESTIONS = [
    ("What was the net operating income?", 0, "$1,204,000"),
    ("How much is the late fee?", 1, "5%"),
    ("How large is the security deposit?", 4, "$48,000"),
]

PAIRS = [(question, passage) for question, _, _ in QUESTIONS[:2] for passage in PASSAGES]
