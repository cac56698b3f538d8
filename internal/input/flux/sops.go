package flux

import (
	"bytes"
	"maps"
	"strings"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/model/field"
)

// encryptedVariable stands for an encrypted field, so that the decoder takes it as unknown whatever its type.
const encryptedVariable = "SOPS_ENCRYPTED"

// isEncrypted is true of an encrypted value, and of a file that has one.
func isEncrypted(text string) bool { return strings.Contains(text, gitops.EncryptedMark) }

// maskEncrypted puts a variable in each encrypted field of an object. It returns nil if even the kind is encrypted.
// The data of Secrets and ConfigMaps stays, since those who read it say what is unknown.
func maskEncrypted(text []byte) ([]byte, error) {
	if !bytes.Contains(text, []byte(gitops.EncryptedMark)) {
		return text, nil
	}
	body, err := parseMapping(text)
	if err != nil {
		return nil, err
	}
	kind := textOf(body["kind"])
	if isEncrypted(kind) || isEncrypted(textOf(body["apiVersion"])) {
		return nil, nil
	}
	if body["sops"] == nil || kind == kindSecret || kind == kindConfigMap {
		return text, nil
	}
	delete(body, "sops")
	return yaml.Marshal(mask(body))
}

func mask(tree field.Tree) field.Tree {
	switch node := tree.(type) {
	case mapping:
		for key, value := range node {
			node[key] = mask(value)
		}
	case []field.Tree:
		for i, item := range node {
			node[i] = mask(item)
		}
	case string:
		if strings.HasPrefix(node, gitops.EncryptedMark) {
			return "${" + encryptedVariable + "}"
		}
	}
	return tree
}

// plainValues returns what SOPS has left readable of a values file, as it does under encrypted_regex.
func plainValues(text string) mapping {
	values, err := parseMapping([]byte(text))
	if err != nil {
		return nil
	}
	delete(values, "sops")
	removeEncrypted(values)
	return values
}

// removeEncrypted drops a list as a whole, since lists do not merge.
func removeEncrypted(values mapping) {
	maps.DeleteFunc(values, func(_ string, value field.Tree) bool {
		nested, isMapping := value.(mapping)
		if !isMapping {
			return isEncrypted(textOf(value))
		}
		removeEncrypted(nested)
		return len(nested) == 0
	})
}
