"""One file for each rule that can be broken. Each charges the offence; none carries out its sanction."""
