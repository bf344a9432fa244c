import asyncio

import pytest

import asktree
from support import QUICK, is_large, project_in, stored_answers


async def bound_judge():
    """As a client that has been tried already, it works only on the loop that it was made on."""
    lock = asyncio.Lock()

    async def judge(row):
        async with lock:
            await asyncio.sleep(0.002)
            return is_large(row)

    await asyncio.gather(judge({"seats": 1}), judge({"seats": 1}))
    return judge


def test_each_job_runs_its_oracle_on_the_callers_loop(tickets):
    async def main():
        judge = await bound_judge()
        with pytest.raises(RuntimeError, match="different event loop") as caught:
            asktree.learn(tickets, judge, **QUICK)
        assert "await asktree.alearn" in str(caught.value.__notes__)

        judge = await bound_judge()
        few = {"budget": 30, "progress": False}
        result, *others = await asyncio.gather(
            asktree.alearn(tickets, judge, **QUICK),
            asktree.afill(tickets, judge, **few),
            asktree.aestimate(tickets, judge, **few),
        )
        others += [
            await asktree.acheck(result, tickets, judge, **few),
            await asktree.aaudit(tickets, judge, rule=result, **QUICK),
        ]
        assert [other.labels for other in others] == [30] * 4
        assert result.model["tree"] == asktree.learn(tickets, is_large, **QUICK).model["tree"]
        assert (await result.apredict(tickets, judge, progress=False)).equals(result.predict(tickets))

    asyncio.run(main())


def test_a_cancelled_run_keeps_every_answer(tickets):
    asked = []

    async def main():
        async def judge(row):
            asked.append(row.name)
            if len(asked) == 10:
                task.cancel()
            await asyncio.sleep(0.05)
            return is_large(row)

        async def work():
            with pytest.raises(asyncio.CancelledError) as caught:
                await asktree.alearn(tickets, judge, **QUICK)
            return project_in(caught.value.__notes__[0])

        task = asyncio.create_task(work())
        return await task

    assert 10 <= stored_answers(asyncio.run(main())) == len(asked) < 30
