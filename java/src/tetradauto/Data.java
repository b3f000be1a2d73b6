package tetradauto;

import edu.cmu.tetrad.data.*;
import edu.cmu.tetrad.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A complete table or a covariance matrix. The variables are V0..Vn, because Tetrad reads syntax into names. */
public final class Data {
    final List<Node> variables = new ArrayList<>();
    final DataModel model;
    final int lags;

    /** The data sets that IMaGES scores one by one. */
    public Data[] parts = {};

    /** A column has levels[j] categories, coded from 0, or is continuous where that is 0. */
    public Data(double[][] columns, int[] levels) {
        this(columns, levels, 0);
    }

    /** For SVAR-FCI, which finds a variable's past by its name. The present comes first, then each lag in turn. */
    public Data(double[][] columns, int[] levels, int lags) {
        this.lags = lags;
        int[][] codes = new int[levels.length][];
        double[][] numbers = new double[levels.length][];
        for (int j = 0; j < levels.length; j++) {
            if (Arrays.stream(columns[j]).anyMatch(Double::isNaN)) {
                throw new IllegalArgumentException("V" + j + " has blanks, from which Tetrad would make false edges.");
            }
            String name = lags == 0 ? "V" + j : "V" + (100_000 + j % (levels.length / (lags + 1))) + ":" + j;
            variables.add(levels[j] == 0 ? new ContinuousVariable(name) : new DiscreteVariable(name, levels[j]));
            if (levels[j] == 0) numbers[j] = columns[j];
            else codes[j] = Arrays.stream(columns[j]).mapToInt(value -> (int) value).toArray();
        }
        DataBox box;
        if (Arrays.stream(levels).allMatch(k -> k == 0)) box = new VerticalDoubleDataBox(numbers);
        else if (Arrays.stream(levels).allMatch(k -> k > 0)) box = new VerticalIntDataBox(codes);
        else box = new MixedDataBox(variables, columns[0].length, numbers, codes);
        model = new BoxDataSet(box, variables);
    }

    public Data(double[][] covariance, int rows) {
        for (int j = 0; j < covariance.length; j++) variables.add(new ContinuousVariable("V" + j));
        model = new CovarianceMatrix(variables, covariance, rows);
        lags = 0;
    }

    DataSet table() {
        return (DataSet) model;
    }

    ICovarianceMatrix covariance() {
        return model instanceof ICovarianceMatrix matrix ? matrix : new CovarianceMatrix(table());
    }

    static int index(Node variable) {
        String name = variable.getName();
        return Integer.parseInt(name.substring(Math.max(0, name.indexOf(':')) + 1));
    }
}
