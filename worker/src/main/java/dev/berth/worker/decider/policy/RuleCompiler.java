package dev.berth.worker.decider.policy;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.validator.CelValidatorFactory;
import dev.cel.validator.validators.RegexLiteralValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles a rule, so that a misspelt field or a wrong type stops the worker's start and not a user's request. */
final class RuleCompiler {
    private static final int MAX_ITERATIONS = 10_000;
    private static final int MAX_REGEX_PROGRAM_SIZE = 1000;
    private static final Cel CEL = environment();

    private RuleCompiler() {}

    static Rule compile(PolicySettings policy) {
        try {
            CelAbstractSyntaxTree parsed = CEL.parse(policy.rule()).getAst();
            List<String> reads = new ArrayList<>();
            for (CelNavigableExpr node :
                    CelNavigableAst.fromAst(parsed).getRoot().allNodes().toList()) {
                List<String> path = path(node.expr());
                if (path.size() > 1 && path.get(0).equals(Variables.MACHINE)) {
                    checkField(policy, parsed, node.expr(), path);
                    reads.add(String.join(".", path));
                }
            }
            CelAbstractSyntaxTree checked = CelValidatorFactory.standardCelValidatorBuilder(CEL)
                    .addAstValidators(RegexLiteralValidator.INSTANCE)
                    .build()
                    .validate(CEL.check(parsed).getAst())
                    .getAst();
            return new Rule(policy, CEL.createProgram(checked), List.copyOf(reads));
        } catch (CelValidationException e) {
            CelIssue issue = e.getErrors().get(0);
            throw fault(policy, issue.getSourceLocation(), issue.getMessage()).refusal();
        } catch (CelEvaluationException e) {
            throw fault(policy, CelSourceLocation.NONE, String.valueOf(e.getMessage()))
                    .refusal();
        }
    }

    private static Cel environment() {
        CelBuilder builder = CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .comprehensionMaxIterations(MAX_ITERATIONS)
                        .maxRegexProgramSize(MAX_REGEX_PROGRAM_SIZE)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .setResultType(SimpleType.BOOL);
        Variables.ALL.forEach((name, variable) -> builder.addVar(name, variable.type()));
        return builder.build();
    }

    /** The names in {@code a.b["c"]}, or none for any other kind of expression. */
    private static List<String> path(CelExpr expression) {
        return switch (expression.getKind()) {
            case IDENT -> List.of(expression.ident().name());
            case SELECT ->
                extend(expression.select().operand(), expression.select().field());
            case CALL -> {
                List<CelExpr> arguments = expression.call().args();
                yield expression.call().function().equals("_[_]")
                                && arguments.get(1).constantOrDefault().getKind() == CelConstant.Kind.STRING_VALUE
                        ? extend(arguments.get(0), arguments.get(1).constant().stringValue())
                        : List.of();
            }
            default -> List.of();
        };
    }

    private static List<String> extend(CelExpr operand, String name) {
        List<String> path = path(operand);
        return path.isEmpty()
                ? path
                : Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    private static void checkField(
            PolicySettings policy, CelAbstractSyntaxTree tree, CelExpr expression, List<String> path) {
        String parent = String.join(".", path.subList(0, path.size() - 1));
        String name = String.join(".", path);
        if (!parent.equals(Variables.MACHINE) && !parent.equals(Variables.CONSTRAINTS)) {
            return;
        }
        CelSourceLocation place = tree.getSource()
                .getOffsetLocation(tree.getSource().getPositionsMap().getOrDefault(expression.id(), 0))
                .orElse(CelSourceLocation.NONE);
        if (!Variables.ALL.containsKey(name.replace('-', '_'))) {
            String known = Variables.ALL.keySet().stream()
                    .filter(each -> each.startsWith(parent + ".") && each.lastIndexOf('.') == parent.length())
                    .map(each -> each.substring(parent.length() + 1))
                    .collect(Collectors.joining(", "));
            throw fault(policy, place, "there is no field " + name)
                    .withHint(parent + " has " + known)
                    .refusal();
        }
        if (expression.selectOrDefault().testOnly()) {
            throw fault(
                            policy,
                            place,
                            "has(" + name + ") would always be true, since what is not set reads as 0 or empty")
                    .withHint("compare it with 0, \"\" or [] instead")
                    .refusal();
        }
    }

    private static Fault fault(PolicySettings policy, CelSourceLocation place, String problem) {
        String where = place.getLine() < 1
                ? ""
                : " at line " + place.getLine() + ", column " + (place.getColumn() + 1) + " of its rule";
        return Fault.of(
                ErrorCode.INVALID_REQUEST,
                "policy \"" + policy.name() + "\" does not compile" + where + ": " + problem);
    }
}
