"""Invented text on which an export is tuned, and other text on which it is then checked."""

CALIBRATION = [
    ("How did sales change?", "Net sales rose 4.2% to $31,765 million, while margins fell."),
    (
        "May the tenant assign the lease?",
        "The Tenant shall not assign this Lease without the Landlord's prior written consent, "
        "which may not be unreasonably withheld, conditioned or delayed.",
    ),
    ("What is the deductible?", "The annual deductible is $1,500 for one person."),
    ("total assets", "Total assets | 12,400 | 11,950 | (3.1)%\nGoodwill | 2,210 | 2,305 | 4.3%"),
    ("Who signed?", "She flew to Lisbon on 3 March 2019 and never came back."),
    ("Where is the building?", "RISK FACTORS\nWe depend on a small number of suppliers."),
]

CHECK = [
    ("What is the cap rate?", "At the asking price of $19.4M, the cap rate is 6.2%."),
    ("Which law governs?", "This Agreement is governed by the laws of the State of Delaware."),
    ("How long is the term?", "Parking is free for visitors."),
    ("occupancy", "Units | 148\nOccupancy | 94.5%\nYear built | 1987"),
    (
        "When can the supplier terminate?",
        "Either party may end this contract on ninety (90) days' notice. The Supplier may also "
        "end it at once if an invoice is more than 45 days overdue. Fees already paid are not "
        "refunded, and sections 7, 9 and 12 remain in force afterwards.",
    ),
]
