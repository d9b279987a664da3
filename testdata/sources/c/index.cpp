// A translation unit of the usual kind: mostly headers and templates.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

std::vector<std::string> commonest(const std::vector<std::string> &words)
{
    std::map<std::string, int> counts;
    for (const auto &word : words)
        counts[word]++;
    std::vector<std::string> ranked;
    ranked.reserve(counts.size());
    for (const auto &entry : counts)
        ranked.push_back(entry.first);
    std::stable_sort(ranked.begin(), ranked.end(), [&](const std::string &a, const std::string &b) {
        return counts[a] > counts[b];
    });
    return ranked;
}
