#include "jvm/prediction.h"

#include "jvm/startup.h"

namespace ergoguard::jvm {

Prediction predict(Jdk jdk, const Invocation& invocation, const Machine& machine) {
  const Words words(jdk, invocation);
  const Settings settings = readSettings(jdk, words);
  const Startup startup{jdk, machine, settings};
  Prediction prediction{.failure = settings.failure, .unreadFiles = settings.unreadFiles};
  measureMachine(startup, prediction);
  for (const auto step : {selectCollector, sizeHeap, countWorkers, alignHeap, checkTuning}) {
    if (prediction.starts()) prediction.failure = step(startup, prediction);
  }
  if (!prediction.starts()) return prediction;
  listDeclared(startup, words, prediction);
  listIgnored(startup, words, prediction);
  return prediction;
}

}  // namespace ergoguard::jvm
