package tetradauto;

import edu.cmu.tetrad.graph.IndependenceFact;
import edu.cmu.tetrad.search.ConditioningSetType;
import edu.cmu.tetrad.search.MarkovCheck;
import edu.cmu.tetrad.search.test.IndependenceResult;
import java.util.List;
import java.util.stream.Stream;

/** One side of Tetrad's Markov check. A fact is two variables, then those that are given. */
public record Markov(int[][] facts, double[] pValues, double andersonDarling, double kolmogorovSmirnov) {
    /** The facts that the graph calls independent, and then those that it calls dependent. */
    public static Markov[] check(Data data, int[][] marks, String words, String sets, boolean smallest) {
        Tests test = new Tests(data, new Settings(words));
        var check = new MarkovCheck(Bridge.decode(marks, data.variables), test, ConditioningSetType.valueOf(sets));
        check.setFindSmallestSubset(smallest);
        check.setParallelized(false);
        check.generateResults(true);
        test.throwIfFailed();
        return new Markov[] {side(check, true), side(check, false)};
    }

    private static Markov side(MarkovCheck check, boolean independent) {
        List<IndependenceResult> results = check.getResults(independent);
        return new Markov(results.stream().map(result -> encode(result.getFact())).toArray(int[][]::new),
                results.stream().mapToDouble(IndependenceResult::getPValue).toArray(),
                check.getAndersonDarlingP(independent), check.getKsPValue(independent));
    }

    private static int[] encode(IndependenceFact fact) {
        return Stream.concat(Stream.of(fact.getX(), fact.getY()), fact.getZ().stream()).mapToInt(Data::index).toArray();
    }
}
