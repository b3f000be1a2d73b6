package tetradauto;

import edu.cmu.tetrad.data.Knowledge;
import edu.cmu.tetrad.graph.*;
import edu.cmu.tetrad.util.RandomUtil;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** One call for one fit. */
public final class Bridge {
    /** An endpoint's code is its place here, as in pcalg. */
    private static final List<Endpoint> ENDS = List.of(Endpoint.NULL, Endpoint.CIRCLE, Endpoint.ARROW, Endpoint.TAIL);

    /**
     * Four numbers for each edge: its two variables, then their endpoints. Any latent variables are numbered after the
     * measured ones. Notes say where we departed from Tetrad.
     */
    public record Fit(int[] edges, int latents, String[] notes) {}

    private Bridge() {}

    /** Several searches print even when told not to. */
    public static void silence() {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(nowhere);
        System.setErr(nowhere);
    }

    /** A variable in no tier has -1. The edge lists hold cause, effect, cause, effect and so on. */
    public static Knowledge knowledge(int[] tiers, int[] closedTiers, int[] forbidden, int[] required) {
        Knowledge knowledge = new Knowledge();
        for (int j = 0; j < tiers.length; j++) {
            if (tiers[j] >= 0) knowledge.addToTier(tiers[j], "V" + j);
        }
        for (int tier : closedTiers) knowledge.setTierForbiddenWithin(tier, true);
        for (int i = 0; i < forbidden.length; i += 2) knowledge.setForbidden("V" + forbidden[i], "V" + forbidden[i + 1]);
        for (int i = 0; i < required.length; i += 2) knowledge.setRequired("V" + required[i], "V" + required[i + 1]);
        return knowledge;
    }

    public static Fit fit(Data data, Knowledge knowledge, String algorithm, String words, long seed)
            throws InterruptedException {
        Settings settings = new Settings(words);
        RandomUtil.getInstance().setSeed(seed);
        Tests test = settings.has("test") ? new Tests(data, settings) : null;
        List<String> notes = new ArrayList<>();
        Graph graph;
        try {
            graph = new Searches(data, knowledge, settings, test, seed, notes).run(algorithm);
        } finally {
            endPools();
        }
        if (test != null) test.throwIfFailed();
        List<Node> latents = graph.getNodes().stream().filter(node -> node.getNodeType() == NodeType.LATENT).toList();
        ToIntFunction<Node> number =
                node -> latents.contains(node) ? data.variables.size() + latents.indexOf(node) : Data.index(node);
        if (test != null && test.undecided.get() > 0) {
            notes.add("counted as dependent " + test.undecided + " test(s) with too few rows");
        }
        return new Fit(encode(graph, number), latents.size(), notes.toArray(String[]::new));
    }

    /** FGES makes a pool for each search and abandons it, so a long run would gather thousands of idle threads. */
    private static void endPools() {
        Thread[] threads = new Thread[Thread.activeCount() + 8];
        Thread.enumerate(threads);
        for (Thread thread : threads) {
            if (thread instanceof ForkJoinWorkerThread worker) worker.getPool().shutdown();
        }
    }

    /** The PAG of a MAG, where marks[a][b] is the code of the endpoint at b. */
    public static int[] pagOf(int[][] marks) {
        List<Node> nodes = IntStream.range(0, marks.length).<Node>mapToObj(j -> new GraphNode("V" + j)).toList();
        return encode(GraphTransforms.dagToPag(decode(marks, nodes)), Data::index);
    }

    static Graph decode(int[][] marks, List<Node> nodes) {
        Graph graph = new EdgeListGraph(nodes);
        for (int a = 0; a < marks.length; a++) {
            for (int b = 0; b < a; b++) {
                if (marks[a][b] == 0) continue;
                graph.addEdge(new Edge(nodes.get(a), nodes.get(b), ENDS.get(marks[b][a]), ENDS.get(marks[a][b])));
            }
        }
        return graph;
    }

    private static int[] encode(Graph graph, ToIntFunction<Node> number) {
        return graph.getEdges().stream()
                .flatMapToInt(edge -> IntStream.of(
                        number.applyAsInt(edge.getNode1()), number.applyAsInt(edge.getNode2()),
                        ENDS.indexOf(edge.getEndpoint1()), ENDS.indexOf(edge.getEndpoint2())))
                .toArray();
    }
}
