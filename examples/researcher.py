"""Compare two drop-out angles and the default policy, for two simulated annotators."""

from cuedrop import Dropout, simulate

if __name__ == "__main__":
    results = simulate(
        ["sample:mammographic-mass", "sample:car-evaluation"],
        annotators=["take-the-best", "sloppy"],
        hiding=[Dropout(angle=9), "dropout", "adaptive"],
        repeats=3,
        queries=60,
        workers=1,  # leave this out to use every core
        every=10,
    )
    print(results.verdict)
    summary = results.to_polars().filter(table="all tables")
    print(summary.select("annotator", "arm", "accuracy", "gain", "roc_auc", "roc_auc_gain"))
    print("Report:", results.save("out/researcher"))
