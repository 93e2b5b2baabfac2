"""One file for each rule that can be broken. Each detects its offence and passes it to `charging.charge`.

`costs.py` says what each offence costs, and `sanctions.py` carries that out.
"""
