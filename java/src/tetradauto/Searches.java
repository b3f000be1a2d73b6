package tetradauto;

import edu.cmu.tetrad.data.Knowledge;
import edu.cmu.tetrad.graph.*;
import edu.cmu.tetrad.search.*;
import edu.cmu.tetrad.search.score.Score;
import edu.cmu.tetrad.search.utils.PcCommon;
import edu.cmu.tetrad.util.Matrix;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Tetrad's search classes, each with every parameter set and on one thread. */
record Searches(Data data, Knowledge knowledge, Settings s, Tests test, long seed, List<String> notes) {
    Graph run(String algorithm) throws InterruptedException {
        return switch (algorithm) {
            case "boss" -> boss();
            case "grasp" -> grasp();
            case "fges" -> fges(Scores.build(data, s), s.flag("symmetricFirstStep"), s.flag("faithfulnessAssumed"));
            case "pc" -> pc(false, false);
            case "pc-stable" -> pc(true, false);
            case "pc-max" -> pc(true, true);
            case "cpc" -> cpc(false);
            case "cpc-stable" -> cpc(true);
            case "direct-lingam" -> new DirectLingam(data.table(), Scores.build(data, s)).search();
            case "ica-lingam" -> icaLingam();
            case "dagma" -> dagma();
            case "sp" -> permutations(new Sp(Scores.build(data, s)));
            case "fas" -> fas();
            case "fask" -> fask();
            case "images" -> images();
            case "fofc" -> Factors.search(data, s);
            default -> new PagSearches(data, knowledge, s, test, seed).run(algorithm);
        };
    }

    private Graph boss() throws InterruptedException {
        Boss boss = new Boss(Scores.build(data, s));
        boss.setNumThreads(1); // With more, a required edge can make it hang.
        boss.setUseBes(s.flag("useBes"));
        boss.setNumStarts(s.whole("numStarts"));
        boss.setUseDataOrder(s.flag("useDataOrder"));
        return permutations(boss);
    }

    private Graph permutations(SuborderSearch within) throws InterruptedException {
        PermutationSearch search = new PermutationSearch(within);
        search.setKnowledge(knowledge);
        search.setSeed(seed);
        return search.search();
    }

    private Graph grasp() throws InterruptedException {
        Grasp grasp = new Grasp(Scores.build(data, s));
        grasp.setSeed(seed);
        grasp.setDepth(s.whole("graspDepth"));
        grasp.setUncoveredDepth(s.whole("graspSingularDepth"));
        grasp.setNonSingularDepth(s.whole("graspNonSingularDepth"));
        grasp.setOrdered(s.flag("graspOrderedAlg"));
        grasp.setUseDataOrder(s.flag("useDataOrder"));
        grasp.setAllowInternalRandomness(false); // It ignores the seed.
        grasp.setNumStarts(s.whole("numStarts"));
        grasp.setKnowledge(knowledge);
        grasp.bestOrder(new ArrayList<>(data.variables));
        return grasp.getGraph(s.flag("outputCpdag"));
    }

    private Graph fges(Score score, boolean symmetricFirstStep, boolean faithful) throws InterruptedException {
        Fges fges = new Fges(score);
        fges.setKnowledge(knowledge);
        fges.setMaxDegree(s.whole("maxDegree"));
        fges.setSymmetricFirstStep(symmetricFirstStep);
        fges.setFaithfulnessAssumed(faithful);
        fges.setVerbose(false);
        return fges.search();
    }

    private Graph images() throws InterruptedException {
        Score score = Scores.averaged(data, s);
        return s.whole("imagesMetaAlg") == 2 ? permutations(new Boss(score)) : fges(score, false, false);
    }

    private Graph fas() throws InterruptedException {
        Fas fas = new Fas(test);
        fas.setKnowledge(knowledge);
        fas.setStable(s.flag("stableFAS"));
        fas.setDepth(s.whole("depth"));
        return fas.search();
    }

    private Graph fask() throws InterruptedException {
        Fask fask = new Fask(data.table(), Scores.build(data, s));
        fask.setKnowledge(knowledge);
        fask.setDepth(s.whole("depth"));
        fask.setAlpha(s.number("alpha"));
        fask.setExtraEdgeThreshold(s.number("skewEdgeThreshold"));
        fask.setDelta(s.number("faskDelta"));
        fask.setLeftRight(Fask.LeftRight.values()[s.whole("faskLeftRightRule") - 1]);
        Graph graph = fask.search();
        for (Edge edge : new ArrayList<>(graph.getEdges())) {
            Node x = edge.getNode1(), y = edge.getNode2();
            if (graph.getEdges(x, y).size() < 2) continue;
            graph.removeEdges(x, y);
            graph.addUndirectedEdge(x, y);
        }
        long loops = graph.getEdges().stream().filter(Edges::isUndirectedEdge).count();
        if (loops > 0) notes.add("took " + loops + " two-way loop(s) as edges of unknown direction");
        return graph;
    }

    private PcCommon.ConflictRule conflictRule() {
        return List.of(PcCommon.ConflictRule.PRIORITIZE_EXISTING, PcCommon.ConflictRule.ORIENT_BIDIRECTED,
                PcCommon.ConflictRule.OVERWRITE_EXISTING).get(s.whole("conflictRule") - 1);
    }

    private Graph pc(boolean stable, boolean maxP) throws InterruptedException {
        Pc pc = new Pc(test);
        pc.setKnowledge(knowledge);
        pc.setStable(stable);
        pc.setUseMaxPHeuristic(maxP);
        pc.setDepth(s.whole("depth"));
        pc.setConflictRule(conflictRule());
        pc.setGuaranteeCpdag(s.whole("conflictRule") != 2); // With it, a two-headed edge throws.
        return pc.search();
    }

    private Graph cpc(boolean stable) throws InterruptedException {
        Cpc cpc = new Cpc(test);
        cpc.setKnowledge(knowledge);
        cpc.setStable(stable);
        cpc.setDepth(s.whole("depth"));
        cpc.setConflictRule(conflictRule());
        cpc.setGuaranteeCpdag(s.whole("conflictRule") != 2);
        Graph graph = cpc.search();
        // Tetrad looks for no separating set where both ends of a triple have a single neighbour.
        int added = 0;
        for (Triple triple : cpc.getAmbiguousTriples()) {
            Node x = triple.getX(), y = triple.getY(), z = triple.getZ();
            if (graph.getDegree(x) == 1 && graph.getDegree(z) == 1 && !forbids(x, y) && !forbids(z, y)
                    && test.checkIndependence(x, z).isIndependent() && test.checkIndependence(x, z, y).isDependent()) {
                PcCommon.orientCollider(x, y, z, PcCommon.ConflictRule.OVERWRITE_EXISTING, graph, false);
                added++;
            }
        }
        if (added > 0) notes.add("oriented " + added + " collider(s) that Tetrad's CPC skips");
        return graph;
    }

    private boolean forbids(Node cause, Node effect) {
        return knowledge.isForbidden(cause.getName(), effect.getName())
                || knowledge.isRequired(effect.getName(), cause.getName());
    }

    private Graph dagma() {
        Dagma dagma = new Dagma(data.table());
        dagma.setLambda1(s.number("lambda1"));
        dagma.setWThreshold(s.number("wThreshold"));
        dagma.setCpdag(s.flag("cpdag"));
        return dagma.search();
    }

    /** Tetrad's pruning drops strong negative coefficients, so the same pruning is done here by size. */
    private Graph icaLingam() {
        Matrix w = IcaLingD.estimateW(
                data.table(), s.whole("fastIcaMaxIter"), s.number("fastIcaTolerance"), s.number("fastIcaA"));
        Matrix b = IcaLingD.getScaledBHat(IcaLingD.maximizeDiagonal(w));
        List<Edge> edges = new ArrayList<>(IcaLingD.makeGraph(b, data.variables).getEdges());
        ToDoubleFunction<Edge> size =
                edge -> Math.abs(b.get(Data.index(edge.getNode2()), Data.index(edge.getNode1())));
        edges.sort(Comparator.comparingDouble(size).reversed());
        Graph graph = new EdgeListGraph(data.variables);
        for (Edge edge : edges) {
            if (size.applyAsDouble(edge) < s.number("thresholdBHat")) break;
            if (graph.paths().existsDirectedPath(edge.getNode2(), edge.getNode1())) break;
            graph.addEdge(edge);
        }
        return graph;
    }
}
