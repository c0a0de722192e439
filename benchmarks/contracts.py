"""Invented service agreements of three pages, each with its own parties, figures and omissions."""

import random

from benchmarks.samples import pdf

ASPECTS = [
    "effective date",
    "term of the agreement",
    "renewal term",
    "notice period to terminate renewal",
    "payment terms",
    "governing law",
    "liability cap",
    "assignment",
    "non-compete",
    "service credit",
]
CLAUSES_A_PAGE = 6
LEFT_OUT = 0.15
"""The share of clauses that a contract lacks. Finding that something is not stated is work too."""

_CLAUSES = {
    "Services": "The Supplier shall provide the services described in each order, with the skill "
    "and care that is usual in its trade, and shall tell the Customer promptly of any delay.",
    "Term": "This Agreement shall remain in force for a term of {years} years from the Effective "
    "Date, unless it is ended earlier as set out below.",
    "Renewal": "This Agreement shall renew automatically for successive terms of {months} months, "
    "unless either party gives written notice of non-renewal at least {notice} days before the end "
    "of the current term.",
    "Fees": "The Customer shall pay an annual fee of ${fee:,}, in equal quarterly parts. Fees do "
    "not include taxes, which the Customer bears.",
    "Payment": "The Customer shall pay within {days} days of each invoice. It may hold "
    "back a sum that it disputes in good faith, if it gives its reasons in writing.",
    "Availability": "For each day on which the services cannot be used, the Supplier grants a "
    "service credit of ${credit:,}. Planned maintenance does not count.",
    "Personnel": "The Supplier chooses and directs its own staff, and answers for its "
    "subcontractors as for itself. It shall replace anyone to whom the Customer fairly objects.",
    "Confidentiality": "Each party shall keep the other's confidential information secret, use it "
    "only for this Agreement, and return or destroy it on request.",
    "Intellectual Property": "Each party keeps the rights that it had before. Work made for the "
    "Customer belongs to the Customer once it is paid for.",
    "Warranties": "The Supplier warrants that the services will match their description, and "
    "shall repeat at its own cost any that do not. No other warranty is given.",
    "Limitation of Liability": "The total liability of either party shall not exceed ${cap:,}. "
    "Neither party is liable for lost profits or for indirect loss.",
    "Insurance": "The Supplier shall maintain professional insurance with a reputable insurer, "
    "and show a certificate when asked.",
    "Termination": "Either party may terminate this Agreement if the other commits a material "
    "breach and has not cured it {days} days after written notice.",
    "Non-Competition": "During the term, the Supplier shall not compete with the Customer or "
    "provide like services to a competitor of the Customer in {state}.",
    "Assignment": "Neither party may assign this Agreement without the prior written consent of "
    "the other, except to a buyer of its whole business.",
    "Force Majeure": "Neither party is in breach for a delay caused by flood, fire, war or another "
    "event beyond its reasonable control.",
    "Notices": "A notice must be in writing and sent to the address in the latest order. It takes "
    "effect when it is delivered.",
    "Governing Law": "This Agreement is governed by the laws of the State of {state}, without "
    "regard to its rules on the conflict of laws.",
}


def contract(number):
    """The name and bytes of one. The same number gives the same words."""
    draw = random.Random(number)
    figures = {
        "years": draw.randint(2, 5),
        "months": draw.choice([6, 12, 24]),
        "notice": draw.choice([30, 60, 90]),
        "days": draw.choice([15, 30, 45]),
        "fee": draw.randrange(20_000, 900_000, 500),
        "credit": draw.randrange(100, 900, 100),
        "cap": draw.randrange(100_000, 2_000_000, 100_000),
        "state": draw.choice(["Delaware", "New York", "Ohio", "Oregon", "Texas"]),
    }
    kept = [title for title in _CLAUSES if draw.random() > LEFT_OUT]
    parts = [
        f"SERVICES AGREEMENT\n\nThis Agreement is effective as of March {draw.randint(1, 28)}, "
        f"{draw.randint(2019, 2025)}, between Supplier {number} LLC and Customer {number} Inc.",
        *(f"{n}. {t}\n{_CLAUSES[t].format(**figures)}" for n, t in enumerate(kept, 1)),
    ]
    pages = (parts[at : at + CLAUSES_A_PAGE] for at in range(0, len(parts), CLAUSES_A_PAGE))
    return f"Contract {number}.pdf", pdf(map("\n\n".join, pages))
