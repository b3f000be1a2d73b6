package tetradauto;

import edu.cmu.tetrad.data.Knowledge;
import edu.cmu.tetrad.graph.Graph;
import edu.cmu.tetrad.search.*;

/** The searches that allow hidden causes. They share no interface, so each sets its own parameters. */
record PagSearches(Data data, Knowledge knowledge, Settings s, Tests test, long seed) {
    Graph run(String algorithm) throws InterruptedException {
        switch (algorithm) {
            case "fci": {
                Fci search = new Fci(test);
                search.setKnowledge(knowledge);
                search.setDepth(s.whole("depth"));
                search.setMaxDiscriminatingPathLength(s.whole("maxDiscriminatingPathLength"));
                search.setCompleteRuleSetUsed(s.flag("completeRuleSetUsed"));
                search.setGuaranteePag(s.flag("guaranteePag"));
                search.setStable(s.flag("stableFAS"));
                search.setPossibleDsepSearchDone(s.flag("possibleMsepDone"));
                return search.search();
            }
            case "rfci": {
                Rfci search = new Rfci(test);
                search.setKnowledge(knowledge);
                search.setDepth(s.whole("depth"));
                search.setMaxDiscriminatingPathLength(s.whole("maxDiscriminatingPathLength"));
                return search.search();
            }
            case "gfci": {
                GFci search = new GFci(test, Scores.build(data, s));
                search.setKnowledge(knowledge);
                search.setDepth(s.whole("depth"));
                search.setMaxDiscriminatingPathLength(s.whole("maxDiscriminatingPathLength"));
                search.setCompleteRuleSetUsed(s.flag("completeRuleSetUsed"));
                search.setGuaranteePag(s.flag("guaranteePag"));
                search.setSepsetFinderMethod(s.whole("sepsetFinderMethod"));
                search.setMaxDegree(s.whole("maxDegree"));
                search.setNumThreads(1);
                return search.search();
            }
            case "boss-fci": {
                BFci search = new BFci(test, Scores.build(data, s));
                search.setKnowledge(knowledge);
                search.setDepth(s.whole("depth"));
                search.setMaxDiscriminatingPathLength(s.whole("maxDiscriminatingPathLength"));
                search.setCompleteRuleSetUsed(s.flag("completeRuleSetUsed"));
                search.setGuaranteePag(s.flag("guaranteePag"));
                search.setSepsetFinderMethod(s.whole("sepsetFinderMethod"));
                search.setNumStarts(s.whole("numStarts"));
                search.setBossUseBes(s.flag("useBes"));
                search.setNumThreads(1);
                search.setSeed(seed);
                return search.search();
            }
            case "grasp-fci": {
                GraspFci search = new GraspFci(test, Scores.build(data, s));
                search.setKnowledge(knowledge);
                search.setDepth(s.whole("depth"));
                search.setMaxDiscriminatingPathLength(s.whole("maxDiscriminatingPathLength"));
                search.setCompleteRuleSetUsed(s.flag("completeRuleSetUsed"));
                search.setGuaranteePag(s.flag("guaranteePag"));
                search.setSepsetFinderMethod(s.whole("sepsetFinderMethod"));
                search.setNumStarts(s.whole("numStarts"));
                search.setUseDataOrder(s.flag("useDataOrder"));
                search.setSingularDepth(s.whole("graspSingularDepth"));
                search.setNonSingularDepth(s.whole("graspNonSingularDepth"));
                search.setOrdered(s.flag("graspOrderedAlg"));
                search.setSeed(seed);
                return search.search();
            }
            case "lv-lite": {
                LvLite search = new LvLite(test, Scores.build(data, s));
                search.setKnowledge(knowledge);
                search.setDepth(s.whole("depth"));
                search.setMaxDdpPathLength(s.whole("maxDiscriminatingPathLength"));
                search.setCompleteRuleSetUsed(s.flag("completeRuleSetUsed"));
                search.setGuaranteePag(s.flag("guaranteePag"));
                search.setNumStarts(s.whole("numStarts"));
                search.setUseBes(s.flag("useBes"));
                search.setUseDataOrder(s.flag("useDataOrder"));
                search.setRecursionDepth(s.whole("graspDepth"));
                search.setMaxBlockingPathLength(s.whole("maxBlockingPathLength"));
                search.setDoDdpEdgeRemovalStep(s.flag("doDdpEdgeRemovalStep"));
                search.setEnsureMarkov(false);
                search.setTestTimeout(-1);
                // Its BOSS runs on 30 threads, and can then hang on a required edge.
                boolean requires = knowledge.requiredEdgesIterator().hasNext();
                search.setStartWith(requires ? LvLite.START_WITH.GRASP : LvLite.START_WITH.BOSS);
                return search.search();
            }
            case "svar-fci": {
                Knowledge time = new Knowledge();
                int width = data.variables.size() / (data.lags + 1);
                for (int j = 0; j < data.variables.size(); j++) {
                    time.addToTier(data.lags - j / width, data.variables.get(j).getName());
                }
                SvarFci search = new SvarFci(test);
                search.setKnowledge(time);
                search.setDepth(s.whole("depth"));
                search.setMaxDiscriminatingPathLength(s.whole("maxDiscriminatingPathLength"));
                return search.search();
            }
            default:
                throw new IllegalArgumentException("Unknown algorithm " + algorithm);
        }
    }
}
