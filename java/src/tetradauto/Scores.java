package tetradauto;

import edu.cmu.tetrad.search.score.*;
import java.util.Arrays;

final class Scores {
    private Scores() {}

    static Score build(Data data, Settings s) {
        switch (s.text("score")) {
            case "sem-bic-score": {
                SemBicScore score = new SemBicScore(data.covariance());
                score.setPenaltyDiscount(s.number("penaltyDiscount"));
                score.setStructurePrior(s.number("semBicStructurePrior"));
                score.setUsePseudoInverse(s.flag("usePseudoinverse"));
                score.setRuleType(SemBicScore.RuleType.CHICKERING);
                return score;
            }
            case "ebic-score": {
                EbicScore score = new EbicScore(data.covariance());
                score.setGamma(s.number("ebicGamma"));
                score.setUsePseudoInverse(s.flag("usePseudoinverse"));
                return score;
            }
            case "bdeu-score": {
                BdeuScore score = new BdeuScore(data.table());
                score.setSamplePrior(s.number("priorEquivalentSampleSize"));
                score.setStructurePrior(s.number("structurePrior"));
                return score;
            }
            case "disc-bic-score":
                return discreteBic(data, s.number("penaltyDiscount"), s.number("structurePrior"));
            case "cg-bic-score": {
                ConditionalGaussianScore score =
                        new ConditionalGaussianScore(data.table(), s.number("penaltyDiscount"), s.flag("discretize"));
                score.setNumCategoriesToDiscretize(s.whole("numCategoriesToDiscretize"));
                score.setStructurePrior(s.number("structurePrior"));
                return score;
            }
            case "dg-bic-score":
                return degenerateGaussian(data, s.number("penaltyDiscount"), s.flag("usePseudoinverse"));
            case "basis-bic-score": {
                BasisFunctionBicScore score = new BasisFunctionBicScore(
                        data.table(), true, s.whole("truncationLimit"), s.whole("basisType"), s.number("basisScale"));
                score.setPenaltyDiscount(s.number("penaltyDiscount"));
                return score;
            }
            default:
                throw new IllegalArgumentException("Unknown score " + s.text("score"));
        }
    }

    /** Tetrad's own difference averages only the values that are NaN, so its FGES never adds an edge. */
    static Score averaged(Data data, Settings s) {
        return new ImagesScore(Arrays.stream(data.parts).map(part -> build(part, s)).toList()) {
            @Override
            public double localScoreDiff(int x, int y, int[] z) {
                return localScore(y, append(z, x)) - localScore(y, z);
            }
        };
    }

    static Score degenerateGaussian(Data data, double penalty, boolean pseudoinverse) {
        DegenerateGaussianScore score = new DegenerateGaussianScore(data.table(), true);
        score.setPenaltyDiscount(penalty);
        score.setUsePseudoInverse(pseudoinverse);
        return score;
    }

    /** Tetrad's own structure prior for this score has the wrong sign, so the binomial prior is added here. */
    private static Score discreteBic(Data data, double penalty, double expectedParents) {
        double share = Math.min(0.5, expectedParents / data.variables.size());
        double perParent = share > 0 ? 2 * Math.log(share / (1 - share)) : 0;
        DiscreteBicScore score = new DiscreteBicScore(data.table()) {
            @Override
            public double localScore(int node, int[] parents) {
                return super.localScore(node, parents) + perParent * parents.length;
            }
        };
        score.setPenaltyDiscount(penalty);
        score.setStructurePrior(0);
        return score;
    }
}
