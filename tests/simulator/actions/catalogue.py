"""The list of actions. An action looks at the model and returns a move, or None if it has none."""

ACTIONS = {}


def action(weight):
    def register(draw):
        ACTIONS[draw] = weight
        return draw

    return register
