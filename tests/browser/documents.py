"""Two memos and four leases. The first memo has its cap rate on page 2, below the fold."""

from tests.pdfs import pdf

ALDER = pdf(
    "<h1>Alder Court</h1><p>Alder Court is an apartment building in Portland.</p>",
    "<h2>Pricing</h2><p>The seller will review offers in March.</p>"
    "<p style='margin-top:620px'>The cap rate is 7.1% on current income.</p>",
    "<h2>Operations</h2><p>Occupancy is 91%. The roof was replaced in 2019.</p>",
)
BIRCH = pdf(
    "<h1>Birch House</h1><p>Birch House is an apartment building in Tacoma.</p>"
    "<h2>Pricing</h2><p>The cap rate is 6.4% on current income.</p>"
)
MEMOS = {"Alder.pdf": ALDER, "Birch.pdf": BIRCH}

RENTS = {"Cedar": "$2,400", "Dogwood": "$1,900", "Fir": "$21,000", "Hazel": "$2,200"}
LEASES = {
    f"{name}.pdf": pdf(
        f"<p>The tenant of {name} House shall pay a monthly rent of {rent}.</p>"
        "<p>The security deposit is $800.</p>"
    )
    for name, rent in RENTS.items()
}
