package tetradauto;

import edu.cmu.tetrad.data.DataModel;
import edu.cmu.tetrad.data.DataTransforms;
import edu.cmu.tetrad.data.DiscreteVariable;
import edu.cmu.tetrad.graph.IndependenceFact;
import edu.cmu.tetrad.graph.Node;
import edu.cmu.tetrad.search.IndependenceTest;
import edu.cmu.tetrad.search.score.Score;
import edu.cmu.tetrad.search.test.*;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.math3.special.Gamma;

/** A Tetrad independence test that remembers its failures, which the stable skeleton search would hide. */
final class Tests implements IndependenceTest {
    interface Check {
        IndependenceResult run(Node x, Node y, Set<Node> z) throws InterruptedException;
    }

    private final Data data;
    private final double alpha;
    private final Check check;
    final AtomicInteger undecided = new AtomicInteger();
    private volatile Throwable failure;

    Tests(Data data, Settings s) {
        this.data = data;
        alpha = s.number("alpha");
        check = s.text("test").equals("dg-lr-test") ? degenerateGaussian() : plain(s)::checkIndependence;
    }

    private IndependenceTest plain(Settings s) {
        switch (s.text("test")) {
            case "fisher-z-test": {
                boolean pseudoinverse = s.flag("usePseudoinverse"); // It regresses on the rows.
                var test = pseudoinverse
                        ? new IndTestFisherZ(data.table(), alpha)
                        : new IndTestFisherZ(data.covariance(), alpha);
                test.setUsePseudoinverse(pseudoinverse);
                return test;
            }
            case "chi-square-test": {
                IndTestChiSquare test = new IndTestChiSquare(data.table(), alpha);
                test.setMinCountPerCell(s.number("minCountPerCell"));
                return test;
            }
            case "g-square-test": {
                IndTestGSquare test = new IndTestGSquare(data.table(), alpha);
                test.setMinCountPerCell(s.number("minCountPerCell"));
                return test;
            }
            case "cg-lr-test": {
                var test = new IndTestConditionalGaussianLrt(data.table(), alpha, s.flag("discretize"));
                test.setNumCategoriesToDiscretize(s.whole("numCategoriesToDiscretize"));
                test.setMinSampleSizePerCell(s.whole("minSampleSizePerCell"));
                return test;
            }
            case "cci-test":
                return new IndTestConditionalCorrelation(data.table(), alpha, 1.0, s.whole("basisType"),
                        s.whole("numBasisFunctions"), s.number("basisScale"));
            case "kci-test": {
                // It standardises the data, but takes its bandwidths from the data as given.
                Kci test = new Kci(DataTransforms.standardizeData(data.table()), alpha);
                test.setKernelType(List.of(Kci.KernelType.GAUSSIAN, Kci.KernelType.LINEAR, Kci.KernelType.POLYNOMIAL)
                        .get(s.whole("kernelType") - 1));
                test.setPolyDegree(s.whole("polynomialDegree"));
                test.setPolyConst(s.number("polynomialConstant"));
                test.setApproximate(s.flag("kciUseApproximation"));
                test.setScalingFactor(s.number("scalingFactor"));
                test.setNumBootstraps(s.whole("kciNumBootstraps"));
                test.setThreshold(s.number("thresholdForNumEigenvalues"));
                return test;
            }
            default:
                throw new IllegalArgumentException("Unknown test " + s.text("test"));
        }
    }

    /** Tetrad's test doubles its statistic. Its score without a penalty is the same likelihood, undoubled. */
    private Check degenerateGaussian() {
        Score likelihood = Scores.degenerateGaussian(data, 0, false);
        return (x, y, z) -> {
            int[] given = z.stream().mapToInt(Data::index).sorted().toArray();
            double statistic = likelihood.localScoreDiff(Data.index(x), Data.index(y), given);
            double p = Gamma.regularizedGammaQ(width(x) * width(y) / 2.0, Math.max(0, statistic) / 2);
            return new IndependenceResult(new IndependenceFact(x, y, z), p > alpha, p, alpha - p);
        };
    }

    private static int width(Node variable) {
        return variable instanceof DiscreteVariable discrete ? discrete.getNumCategories() - 1 : 1;
    }

    @Override
    public IndependenceResult checkIndependence(Node x, Node y, Set<Node> z) throws InterruptedException {
        try {
            IndependenceResult result = check.run(x, y, z);
            if (!Double.isNaN(result.getPValue()) || result.isDependent()) return result;
            // Too few rows in every stratum is no evidence of independence.
            undecided.incrementAndGet();
            return new IndependenceResult(result.getFact(), false, 0, alpha);
        } catch (RuntimeException | OutOfMemoryError error) {
            failure = error;
            throw error;
        }
    }

    void throwIfFailed() {
        if (failure != null) throw new IllegalStateException("An independence test failed: " + failure, failure);
    }

    @Override
    public List<Node> getVariables() {
        return data.variables;
    }

    @Override
    public DataModel getData() {
        return data.model;
    }

    @Override
    public IndependenceTest indTestSubset(List<Node> variables) {
        return this;
    }

    @Override
    public double getAlpha() {
        return alpha;
    }

    @Override
    public boolean isVerbose() {
        return false;
    }

    @Override
    public void setVerbose(boolean verbose) {}
}
