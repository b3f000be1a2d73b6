import edu.cmu.tetrad.data.*;
import edu.cmu.tetrad.graph.Graph;
import edu.cmu.tetrad.search.*;
import edu.cmu.tetrad.search.score.SemBicScore;
import edu.cmu.tetrad.search.test.IndTestFisherZ;
import edu.pitt.dbmi.data.reader.Delimiter;
import java.io.File;
import java.util.Arrays;

/** Tetrad on a continuous CSV file with nothing of ours. Prints the median seconds of the later fits, then the graph. */
public final class PlainTetrad {
    public static void main(String[] arguments) throws Exception {
        DataSet data = SimpleDataLoader.loadContinuousData(new File(arguments[0]), "//", '"', "*", true, Delimiter.COMMA, false);
        double[] seconds = new double[Integer.parseInt(arguments[3])];
        Graph graph = null;
        for (int i = 0; i < seconds.length; i++) {
            long start = System.nanoTime();
            graph = search(data, arguments[1], Double.parseDouble(arguments[2]));
            seconds[i] = (System.nanoTime() - start) / 1e9;
        }
        double[] warm = Arrays.stream(seconds).skip(seconds.length / 2).sorted().toArray();
        System.out.println(warm[warm.length / 2] + "\n" + graph);
        System.exit(0);
    }

    private static Graph search(DataSet data, String algorithm, double setting) throws Exception {
        if (algorithm.equals("pc")) {
            IndTestFisherZ test = new IndTestFisherZ(data, setting);
            test.setUsePseudoinverse(false);
            Pc pc = new Pc(test);
            pc.setStable(false);
            return pc.search();
        }
        SemBicScore score = new SemBicScore(data, true);
        score.setPenaltyDiscount(setting);
        if (algorithm.equals("boss")) return new PermutationSearch(new Boss(score)).search();
        Fges fges = new Fges(score);
        fges.setMaxDegree(1000);
        return fges.search();
    }
}
