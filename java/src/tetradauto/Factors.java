package tetradauto;

import edu.cmu.tetrad.data.Clusters;
import edu.cmu.tetrad.data.ICovarianceMatrix;
import edu.cmu.tetrad.graph.Graph;
import edu.cmu.tetrad.search.Fofc;
import edu.cmu.tetrad.search.Mimbuild;
import edu.cmu.tetrad.search.utils.*;
import java.util.List;
import java.util.stream.IntStream;

/** FOFC, which groups the variables under latent factors, and Mimbuild, which then joins the factors. */
final class Factors {
    private Factors() {}

    static Graph search(Data data, Settings s) throws InterruptedException {
        ICovarianceMatrix covariance = data.covariance();
        Fofc fofc = new Fofc(covariance, s.flag("useWishart") ? BpcTestType.TETRAD_WISHART : BpcTestType.TETRAD_DELTA,
                s.flag("useGap") ? Fofc.Algorithm.GAP : Fofc.Algorithm.SAG, s.number("alpha"));
        fofc.setSignificanceChecked(s.flag("significanceChecked"));
        fofc.setCheckType(List.of(ClusterSignificance.CheckType.Significance, ClusterSignificance.CheckType.Clique,
                ClusterSignificance.CheckType.None).get(s.whole("checkType") - 1));
        Graph measurement = fofc.search();
        Clusters clusters = ClusterUtils.mimClusters(measurement);
        if (!s.flag("include_structure_model") || clusters.getNumClusters() < 2) return measurement;
        Mimbuild mimbuild = new Mimbuild();
        mimbuild.setPenaltyDiscount(s.number("penaltyDiscount"));
        mimbuild.setMinClusterSize(3);
        List<String> names = IntStream.range(0, clusters.getNumClusters()).mapToObj(clusters::getClusterName).toList();
        mimbuild.search(ClusterUtils.clustersToPartition(clusters, data.variables), names, covariance);
        return mimbuild.getFullGraph();
    }
}
