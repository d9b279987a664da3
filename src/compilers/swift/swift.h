/* Swift. */
#ifndef COMPILERS_SWIFT_SWIFT_H
#define COMPILERS_SWIFT_SWIFT_H

#include "compile/compiler.h"

#define PRODUCER_SWIFT "swift"
#define PRODUCER_SWIFT_PROFILE "swift-profile"
/* The wrapper keeps the times of type-checking in this file, beside the manifest. */
#define SWIFT_TYPE_CHECKS "type-checks.txt"

extern const Compiler swift_compiler;
extern const Producer swift_producer, swift_profile_producer;
extern const Format swift_format, swift_trace_format, swift_profile_format,
    swift_type_checks_format;
extern const Phases swift_phases;

#endif
