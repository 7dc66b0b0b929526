"""Print the README's analysis of the 1996 US election: `python -m wpsvm_nb`."""

from wpsvm_nb import WPSVM, datasets

if __name__ == "__main__":
    voters = datasets.load_election()
    print(WPSVM().fit(voters.drop(columns="vote"), voters["vote"]).summary())
