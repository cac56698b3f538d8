package workload

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/text/shell"
)

// variableReference matches $(NAME) and the escape $$.
var variableReference = regexp.MustCompile(`\$\$|\$\([-._a-zA-Z][-._a-zA-Z0-9]*\)`)

// expandVariables replaces $(NAME) as the kubelet does, leaving a name that it does not know.
func expandVariables(text string, env map[string]string) string {
	const maxLength = 128 << 10 // the kernel's own limit on one argument
	if !strings.Contains(text, "$") {
		return text
	}
	length := len(text)
	return variableReference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		name := match[len("$(") : len(match)-len(")")]
		value, known := env[name]
		length += len(value)
		if !known || length >= maxLength {
			return match
		}
		return value
	})
}

// literalEnv returns the variables whose values are written out.
func literalEnv(c *corev1.Container) map[string]string {
	if len(c.Env) == 0 {
		return nil
	}
	env := make(map[string]string, len(c.Env))
	for _, variable := range c.Env {
		if variable.ValueFrom == nil {
			env[variable.Name] = expandVariables(variable.Value, env)
		} else {
			delete(env, variable.Name) // the last of a name wins
		}
	}
	return env
}

// CommandsOf reads a container's command line.
func CommandsOf(c *corev1.Container) []shell.Command {
	argv := slices.Concat(c.Command, c.Args)
	if len(argv) == 0 {
		return nil
	}
	// With no command the arguments go to an unknown entry point, unless they plainly are a command.
	isCommand := shell.IsShell(argv[0]) || argv[0] == "chown" || argv[0] == "chmod"
	if len(c.Command) == 0 && !isCommand {
		return nil
	}
	env := literalEnv(c)
	for i, arg := range argv {
		argv[i] = expandVariables(arg, env)
	}
	return shell.Read(argv, env, c.WorkingDir)
}
