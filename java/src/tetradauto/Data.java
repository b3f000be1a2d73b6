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

    /** A column has levels[j] categories, coded from 0, or is continuous where that is 0. */
    public Data(double[][] columns, int[] levels) {
        int[][] codes = new int[levels.length][];
        double[][] numbers = new double[levels.length][];
        for (int j = 0; j < levels.length; j++) {
            if (Arrays.stream(columns[j]).anyMatch(Double::isNaN)) {
                throw new IllegalArgumentException("V" + j + " has blanks, from which Tetrad would make false edges.");
            }
            variables.add(levels[j] == 0 ? new ContinuousVariable("V" + j) : new DiscreteVariable("V" + j, levels[j]));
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
    }

    DataSet table() {
        return (DataSet) model;
    }

    ICovarianceMatrix covariance() {
        return model instanceof ICovarianceMatrix matrix ? matrix : new CovarianceMatrix(table());
    }

    static int index(Node variable) {
        return Integer.parseInt(variable.getName().substring(1));
    }
}
